#include "body/iterated/material_element.hpp"

#include <algorithm>
#include <cmath>

#include "body/elements/node_packs.hpp"
#include "core/algebra/symmetric_eigen.hpp"
#include "core/rotation.hpp"

namespace cairn {
namespace {

using namespace node_packs;

constexpr double max_flow_with_modes = 0.25;  ///< the mean plastic strain

/// det (I + H) − 1, which keeps the digits of a small H.
double change_of_volume(const Mat3& h) { return trace(h) + trace(cofactors(h)) + determinant(h); }

/// Whether I + 2 E is positive definite.
bool is_of_a_volume(const Mat3& strain) {
  const Mat3 c = Mat3::identity() + 2 * strain;
  return c[0][0] > 0 && c[0][0] * c[1][1] > c[0][1] * c[0][1] && determinant(c) > 0;
}

}  // namespace

Mat3 MaterialElement::anchor(int point) const {
  if (!is_large_) return Mat3::identity();
  return Mat3::identity() + (is_anchored() ? mean_gradient_ : gradients_[point]);
}

bool MaterialElement::keeps_modes(std::span<const MaterialHistory> history) const {
  if (!is_large_ || !solid_->has_modes()) return solid_->has_modes();
  double flow = 0;
  for (int p = 0; p < solid_->point_count(); ++p) flow += history[p].plastic_strain;
  return flow <= max_flow_with_modes * solid_->point_count();
}

Mat3 MaterialElement::deformation(int point) const {
  if (!is_anchored()) return anchor(point);
  SymmetricEigen principal(strains_[point]);
  for (double& value : principal.values.components) value = std::sqrt(1 + 2 * value);
  return polar_rotation(anchor(point)) *
         congruence(transposed(principal.vectors), Mat3::diagonal(principal.values));
}

bool MaterialElement::deform(const SolidElement& solid, std::span<const Vec3> displacements,
                             std::span<const MaterialHistory> history) {
  solid_ = &solid;
  history_ = history;
  has_modes_ = keeps_modes(history);
  const int points = solid.point_count();
  solid.field_gradients(displacements, gradients_);
  mean_gradient_ = {};
  mean_gradients_ = {};
  double swelling = 0;
  for (int p = 0; p < points; ++p) {
    const double share = solid.volume(p) / solid.volume();
    mean_gradient_ += share * gradients_[p];
    for (int pack = 0; pack < solid.packs(); ++pack)
      mean_gradients_[pack] += scaled(share, solid.gradients(p, pack));
    const double change = is_large_ ? change_of_volume(gradients_[p]) : 0;
    if (!(change > -1)) return false;
    swelling += share * change;
    volume_shares_[p] = share * (1 + change);
  }
  dilatation_ = is_large_ ? std::log1p(swelling) : trace(mean_gradient_);
  dilatation_gradients_ = is_large_ ? NodeVectors{} : mean_gradients_;

  for (int p = 0; p < points; ++p) {
    strains_[p] = symmetric_part(gradients_[p]);
    if (!is_large_) continue;
    const Mat3& about = is_anchored() ? mean_gradient_ : gradients_[p];
    strains_[p] += symmetric_part(transposed(about) * (gradients_[p] - 0.5 * about));
    volume_shares_[p] /= 1 + swelling;
    const Mat3 to_space = transposed(inverse(Mat3::identity() + gradients_[p]));
    for (int pack = 0; pack < solid.packs(); ++pack) {
      spatial_gradients_[p][pack] = times(to_space, solid.gradients(p, pack));
      dilatation_gradients_[pack] += scaled(volume_shares_[p], spatial_gradients_[p][pack]);
    }
  }
  const std::span<Mat3> strains = std::span(strains_).first(points);
  if (has_modes_) solid.add_modes(strains);
  return !is_anchored() || std::ranges::all_of(strains, is_of_a_volume);
}

void MaterialElement::respond(const MaterialModel& model, double temperature,
                              double stress_weight) {
  mean_stress_ = 0;
  for (int p = 0; p < solid_->point_count(); ++p) {
    if (stress_weight >= 0) tangents_[p] = {stress_weight};
    responses_[p] = model.respond({strains_[p], dilatation_, temperature}, history_[p],
                                  stress_weight >= 0 ? &tangents_[p] : nullptr);
    stresses_[p] = responses_[p].stress;
    mean_stress_ += solid_->volume(p) * responses_[p].mean_stress;
  }
  if (has_modes_) solid_->relax_modes(stresses_);
}

void MaterialElement::find_history(std::span<MaterialHistory> history) const {
  for (int p = 0; p < solid_->point_count(); ++p) history[p] = responses_[p].history;
  if (!has_modes_ || keeps_modes(history)) return;
  // F_p takes in the modes, so that F_e = F F_p⁻¹ stays as it is.
  const Mat3 unit = Mat3::identity();
  for (int p = 0; p < solid_->point_count(); ++p)
    history[p].flow =
        inverse(unit + gradients_[p]) * deformation(p) * (unit + history[p].flow) - unit;
}

void MaterialElement::find_forces(bool dilatation, std::span<Vec3> forces) const {
  NodeVectors sums{};
  Mat3 uneven;  // ∫ (F − F₀) S dV
  for (int p = 0; p < solid_->point_count(); ++p) {
    const Mat3 stress = solid_->volume(p) * stresses_[p];
    const Mat3 nominal = is_large_ ? anchor(p) * stress : stress;
    if (is_anchored()) uneven += (gradients_[p] - mean_gradient_) * stress;
    for (int pack = 0; pack < solid_->packs(); ++pack)
      sums[pack] += times(nominal, solid_->gradients(p, pack));
  }
  for (int pack = 0; pack < solid_->packs(); ++pack) {
    sums[pack] += times(uneven, mean_gradients_[pack]);
    if (dilatation) sums[pack] += scaled(mean_stress_, dilatation_gradients_[pack]);
  }
  for (int i = 0; i < solid_->nodes().size(); ++i) forces[i] = lane_of(sums[i / simd_width], i);
}

void MaterialElement::find_strain_rows(int pack) {
  const int points = solid_->point_count();
  for (int axis = 0; axis < 3; ++axis) {
    AtPoints<LaneTensor> changes;  // NOLINT(*-member-init): it is filled at once
    for (int p = 0; p < points; ++p) {
      const Vec3 even = 0.5 * anchor(p)[axis];
      const Vec3 uneven = is_anchored() ? 0.5 * (gradients_[p] - mean_gradient_)[axis] : Vec3{};
      const Pack& g = solid_->gradients(p, pack);
      const Pack& mean = mean_gradients_[pack];
      for (const auto [a, b] : mandel_axes) {
        changes[p][a][b] = changes[p][b][a] =
            even[a] * g[b] + even[b] * g[a] + uneven[a] * mean[b] + uneven[b] * mean[a];
      }
    }
    if (has_modes_) solid_->add_modes(std::span<LaneTensor>(changes));
    for (int p = 0; p < points; ++p) {
      for (int k = 0; k < 6; ++k) {
        strain_rows_[p][k][pack][axis] =
            2 * mandel_weight(k) * changes[p][mandel_axes[k][0]][mandel_axes[k][1]];
      }
      strain_rows_[p][dilatation_entry][pack][axis] = dilatation_gradients_[pack][axis];
    }
  }
  for (int p = 0; p < points; ++p) {
    for (int k = 0; k < mandel_size; ++k) {
      Pack sum;
      for (int l = 0; l < mandel_size; ++l)
        sum += scaled(tangents_[p].moduli[k][l], strain_rows_[p][l][pack]);
      stress_rows_[p][k][pack] = scaled(solid_->volume(p), sum);
    }
  }
}

/// With hⱼ = F⁻ᵀ ∇Nⱼ and their means h̄ⱼ, the second derivative of ϑ is the mean of
/// hᵢ hⱼᵀ − hⱼ hᵢᵀ, less h̄ᵢ h̄ⱼᵀ.
void MaterialElement::add_geometric_rows(int node, int pack, std::array<Pack, 3>& rows) const {
  const int own_pack = node / simd_width;
  const double weight = tangents_[0].stress_weight;
  const double pressure = weight * mean_stress_;
  SimdDouble stretching{};
  for (int p = 0; p < solid_->point_count(); ++p) {
    const Mat3 stress = weight * solid_->volume(p) * stresses_[p];
    const Vec3 anchored = lane_of(anchor_gradients(p, own_pack), node);
    stretching += dots(stress * anchored, solid_->gradients(p, pack));
    if (is_anchored()) {
      stretching += dots(stress * (lane_of(solid_->gradients(p, own_pack), node) - anchored),
                         mean_gradients_[pack]);
    }
    const Vec3 own = pressure * volume_shares_[p] * lane_of(spatial_gradients_[p][own_pack], node);
    const Pack& others = spatial_gradients_[p][pack];
    for (int r = 0; r < 3; ++r) rows[r] += scaled(own[r], others) - scaled(others[r], own);
  }
  const Vec3 mean = pressure * lane_of(dilatation_gradients_[own_pack], node);
  for (int r = 0; r < 3; ++r) {
    rows[r] -= scaled(mean[r], dilatation_gradients_[pack]);
    rows[r][r] += stretching;
  }
}

void MaterialElement::add_tangent(double weight, const BodyPattern& pattern,
                                  std::span<const int> offsets, std::span<double> values) {
  const Element& nodes = solid_->nodes();
  for (int pack = 0; pack < solid_->packs(); ++pack) find_strain_rows(pack);
  for (int block = 0; block < nodes.size() * solid_->packs(); ++block) {
    const int i = block / solid_->packs();
    const int pack = block % solid_->packs();
    std::array<Pack, 3> rows;
    for (int p = 0; p < solid_->point_count(); ++p) {
      for (int k = 0; k < mandel_size; ++k) {
        const Vec3 own = lane_of(strain_rows_[p][k][i / simd_width], i);
        for (int r = 0; r < 3; ++r) rows[r] += scaled(own[r], stress_rows_[p][k][pack]);
      }
    }
    if (is_large_ && tangents_[0].stress_weight > 0) add_geometric_rows(i, pack, rows);
    const int end = std::min(nodes.size(), (pack + 1) * simd_width);
    for (int r = 0; r < 3; ++r) {
      const auto row = values.subspan(pattern.row_starts[3 * nodes[i] + r]);
      for (int j = pack * simd_width; j < end; ++j)
        triples(row.subspan(offsets[i * nodes.size() + j], 3))[0] += weight * lane_of(rows[r], j);
    }
  }
}

void MaterialElement::find_stresses(PointTensors& stresses) const {
  const Mat3 mean = Mat3::diagonal(mean_stress_ / solid_->volume());
  for (int p = 0; p < solid_->point_count(); ++p) {
    stresses[p] = (is_large_ ? std::exp(-dilatation_) : 1) *
                  (congruence(deformation(p), responses_[p].stress) + mean);
  }
}

}  // namespace cairn
