#include "body/elements/solid_element.hpp"

#include <cmath>
#include <type_traits>

#include "body/elements/node_packs.hpp"

namespace cairn {
namespace {

using namespace node_packs;
using ModeRow = std::array<double, SolidElement::mode_unknowns>;

/// L⁻¹ for the Cholesky factor L of a positive definite matrix.
std::vector<ModeRow> inverse_factor(std::vector<ModeRow> matrix) {
  const int size = static_cast<int>(matrix.size());
  std::vector<ModeRow> result(size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j <= i; ++j) {
      for (int k = 0; k < j; ++k) matrix[i][j] -= matrix[i][k] * matrix[j][k];
      matrix[i][j] = i == j ? std::sqrt(matrix[i][i]) : matrix[i][j] / matrix[j][j];
    }
    result[i][i] = 1;
    for (int j = 0; j <= i; ++j) {
      for (int k = j; k < i; ++k) result[i][j] -= matrix[i][k] * result[k][j];
      result[i][j] /= matrix[i][i];
    }
  }
  return result;
}

}  // namespace

SolidElement::SolidElement(const Mesh& mesh, const Element& element, const Material& material)
    : nodes_(element),
      elasticity_(Elasticity(material).at_points()),
      mean_lambda_(Elasticity(material).lambda - elasticity_.lambda),
      packs_(pack_count(element.size())) {
  const ElementMap map(mesh, element);
  find_gradients(map);
  for (const double part : volumes_) volume_ += part;
  if (element.type == ElementType::hex8) find_modes(map);
}

void SolidElement::find_gradients(const ElementMap& map) {
  const auto rule = stiffness_rule(nodes_.type);
  volumes_.reserve(rule.size());
  gradients_.reserve(rule.size() * packs_);
  std::array<Vec3, max_element_nodes> at_point;
  for (const NaturalPoint& point : rule) {
    const Mat3 jacobian = map.jacobian(point.shape);
    const Mat3 to_space = 1 / determinant(jacobian) * cofactors(jacobian);
    volumes_.push_back(point.weight * determinant(jacobian));
    for (int i = 0; i < nodes_.size(); ++i) at_point[i] = to_space * point.shape.gradients[i];
    for (int pack = 0; pack < packs_; ++pack) {
      gradients_.push_back(load_pack(std::span(at_point).first(nodes_.size()), pack));
    }
  }
  if (nodes_.type != ElementType::tet10) return;

  // Four points miss ∫ dV and ∫ ∇Nᵢ dV if the edges are curved, and the patch test needs both.
  double exact_volume = 0;
  double volume = 0;
  for (const NaturalPoint& point : volume_rule(nodes_.type)) exact_volume += map.volume(point);
  for (const double part : volumes_) volume += part;
  const auto exact_means = map.mean_gradients();
  for (int pack = 0; pack < packs_; ++pack) {
    Pack miss = load_pack(std::span(exact_means).first(nodes_.size()), pack);
    for (int p = 0; p < point_count(); ++p)
      miss -= scaled(volumes_[p] / volume, gradients(p, pack));
    for (int p = 0; p < point_count(); ++p) gradients_[p * packs_ + pack] += miss;
  }
  for (double& part : volumes_) part *= exact_volume / volume;
}

void SolidElement::find_modes(const ElementMap& map) {
  static const ShapeFunctions centre = shape_functions(ElementType::hex8, {});
  const Mat3 directions = transposed(cofactors(map.jacobian(centre)));
  std::vector<ModeRow> hessian(mode_unknowns);
  modes_.reserve(point_count());
  for (int p = 0; p < point_count(); ++p) {
    const NaturalPoint& point = stiffness_rule(ElementType::hex8)[p];
    const Mat3& modes = modes_.emplace_back(
        Mat3::diagonal(point.weight / volumes_[p] * point.position) * directions);
    for (int k = 0; k < 3; ++k) {
      for (int l = 0; l <= k; ++l) {
        const Mat3 block = volumes_[p] * elasticity_.stiffness(modes[k], modes[l]);
        for (int i = 0; i < 9; ++i) hessian[3 * k + i / 3][3 * l + i % 3] += block[i / 3][i % 3];
      }
    }
  }
  mode_factor_ = inverse_factor(std::move(hessian));
}

Vec3 SolidElement::gradient(int point, int node) const {
  return lane_of(gradients(point, node / simd_width), node);
}

void SolidElement::field_gradients(std::span<const Vec3> field, PointTensors& gradients) const {
  for (int p = 0; p < point_count(); ++p) {
    // Values count from the first node's, so that a large translation costs no more digits.
    Mat3 sum;
    for (int i = 1; i < nodes_.size(); ++i) {
      sum += outer(field[nodes_[i]] - field[nodes_[0]], gradient(p, i));
    }
    gradients[p] = sum;
  }
}

void SolidElement::stresses(const PointTensors& strains, PointTensors& stresses) const {
  double mean_stress = 0;
  for (int p = 0; p < point_count() && mean_lambda_ != 0; ++p)
    mean_stress += mean_lambda_ * volumes_[p] / volume_ * trace(strains[p]);
  for (int p = 0; p < point_count(); ++p) stresses[p] = elasticity_.stress(strains[p]);
  if (!modes_.empty()) relax_modes(stresses);
  for (int p = 0; p < point_count() && mean_lambda_ != 0; ++p)
    stresses[p] += Mat3::diagonal(mean_stress);
}

template <class Tensor>
void SolidElement::add_modes(std::span<Tensor> strains) const {
  using Number = std::remove_cvref_t<decltype(strains[0][0][0])>;
  std::array<Number, mode_unknowns> residuals{};  // ∫ S gₖ dV
  for (int p = 0; p < point_count(); ++p) {
    const Tensor& strain = strains[p];
    const Number swelling = elasticity_.lambda * (strain[0][0] + strain[1][1] + strain[2][2]);
    for (int u = 0; u < mode_unknowns; ++u) {
      const Vec3 g = volumes_[p] * modes_[p][u / 3];
      const auto& row = strain[u % 3];
      residuals[u] += g[u % 3] * swelling + 2 * elasticity_.shear_modulus *
                                                (g[0] * row[0] + g[1] * row[1] + g[2] * row[2]);
    }
  }
  std::array<Number, mode_unknowns> halves{};  // α / 2
  for (int i = 0; i < mode_unknowns; ++i) {
    Number amount{};
    for (int j = 0; j <= i; ++j) amount += mode_factor_[i][j] * residuals[j];
    for (int j = 0; j <= i; ++j) halves[j] -= mode_factor_[i][j] / 2 * amount;
  }
  for (int p = 0; p < point_count(); ++p) {
    for (int entry = 0; entry < 9; ++entry) {
      const int a = entry / 3;
      const int b = entry % 3;
      const Number part = modes_[p][0][b] * halves[a] + modes_[p][1][b] * halves[3 + a] +
                          modes_[p][2][b] * halves[6 + a];
      strains[p][a][b] += part;
      strains[p][b][a] += part;
    }
  }
}

template void SolidElement::add_modes(std::span<Mat3> strains) const;
template void SolidElement::add_modes(std::span<LaneTensor> strains) const;

void SolidElement::relax_modes(PointTensors& stresses) const {
  Mat3 residuals;
  for (int p = 0; p < point_count(); ++p) residuals += volumes_[p] * modes_[p] * stresses[p];
  Mat3 amplitudes;
  for (const ModeRow& row : mode_factor_) {
    const auto parts = triples_view(row);
    const Mat3 direction{parts[0], parts[1], parts[2]};
    amplitudes += -contraction(direction, residuals) * direction;
  }
  amplitudes = transposed(amplitudes);
  for (int p = 0; p < point_count(); ++p) stresses[p] += elasticity_.stress(amplitudes * modes_[p]);
}

void SolidElement::add_forces(const PointTensors& nominal_stresses, std::span<Vec3> forces) const {
  for (int pack = 0; pack < packs_; ++pack) {
    Pack sum;
    for (int p = 0; p < point_count(); ++p) {
      sum += scaled(volumes_[p], times(nominal_stresses[p], gradients(p, pack)));
    }
    const int end = std::min(nodes_.size(), (pack + 1) * simd_width);
    for (int i = pack * simd_width; i < end; ++i) forces[nodes_[i]] += lane_of(sum, i);
  }
}

/// Z = mode_factor_ · ∂(∫ S gₖ dV)/∂dⱼ. Condensing the modes takes Zᵀ Z from the tangent.
void SolidElement::find_couplings(const PointTensors& deformation, Workspace& workspace) const {
  auto& couplings = workspace.couplings;
  for (int k = 0; k < 3; ++k) {
    for (int pack = 0; pack < packs_; ++pack) {
      std::array<Pack, 3> sums;
      for (int p = 0; p < point_count(); ++p) {
        const Mat3& f = deformation[p];
        const Vec3 swelling = elasticity_.lambda * volumes_[p] * modes_[p][k];
        const Vec3 shearing = elasticity_.shear_modulus * volumes_[p] * modes_[p][k];
        const Vec3 pushed = f * shearing;
        const Pack& g = gradients(p, pack);
        const SimdDouble along = dots(shearing, g);
        for (int m = 0; m < 3; ++m) {
          sums[m] += scaled(swelling[m], workspace.pushed_gradients[p][pack]);
          sums[m] += scaled(along, {f[0][m], f[1][m], f[2][m]});
          sums[m] += scaled(g[m], pushed);
        }
      }
      for (int m = 0; m < 3; ++m) couplings[3 * k + m][pack] = sums[m];
    }
  }
  for (int pack = 0; pack < packs_; ++pack) {
    for (int i = mode_unknowns - 1; i >= 0; --i) {
      Pack sum;
      for (int j = 0; j <= i; ++j) sum += scaled(mode_factor_[i][j], couplings[j][pack]);
      couplings[i][pack] = sum;
    }
  }
}

/// The tangent's three rows for `node`, in the columns of one pack of nodes.
void SolidElement::find_rows(int node, int pack, const Tangent& tangent,
                             Workspace& workspace) const {
  const int own_pack = node / simd_width;
  std::array<Pack, 3> products;  // ∫ aᵢ aⱼᵀ dV
  for (int p = 0; p < point_count(); ++p) {
    const auto& pushed = workspace.pushed_gradients[p];
    const Vec3 own = lane_of(pushed[own_pack], node);
    const Pack others = scaled(volumes_[p], pushed[pack]);
    for (int r = 0; r < 3; ++r) products[r] += scaled(own[r], others);
  }
  std::array<Pack, 3> rows;
  for (int r = 0; r < 3; ++r) {
    rows[r] = scaled(elasticity_.lambda, products[r]) +
              scaled(elasticity_.shear_modulus, {products[0][r], products[1][r], products[2][r]});
  }
  for (int p = 0; p < point_count(); ++p) {
    const SimdDouble along = dots(gradient(p, node), gradients(p, pack));
    for (int r = 0; r < 3; ++r) rows[r] += scaled(along, workspace.stretches[p][r]);
  }
  if (!modes_.empty()) {
    for (const auto& coupling : workspace.couplings) {
      const Vec3 own = lane_of(coupling[own_pack], node);
      for (int r = 0; r < 3; ++r) rows[r] -= scaled(own[r], coupling[pack]);
    }
  }
  if (mean_lambda_ != 0) {
    const Vec3 own = mean_lambda_ * volume_ * lane_of(workspace.mean_gradients[own_pack], node);
    for (int r = 0; r < 3; ++r) rows[r] += scaled(own[r], workspace.mean_gradients[pack]);
  }
  SimdDouble geometric{};
  if (tangent.stress != nullptr) {
    for (int p = 0; p < point_count(); ++p) {
      geometric += volumes_[p] * dots(gradient(p, node), workspace.stressed_gradients[p][pack]);
    }
  }
  for (int r = 0; r < 3; ++r) {
    Pack row = scaled(tangent.material_weight, rows[r]);
    row[r] += geometric;
    store_pack(workspace.rows[r], pack, row);
  }
}

void SolidElement::add_tangent(const Tangent& tangent, const BodyPattern& pattern,
                               std::span<const int> offsets, std::span<double> values,
                               Workspace& workspace) const {
  for (int p = 0; p < point_count(); ++p) {
    const Mat3& f = tangent.deformation[p];
    workspace.stretches[p] = elasticity_.shear_modulus * volumes_[p] * (f * transposed(f));
    for (int pack = 0; pack < packs_; ++pack) {
      workspace.pushed_gradients[p][pack] = times(f, gradients(p, pack));
      if (tangent.stress == nullptr) continue;
      workspace.stressed_gradients[p][pack] = times((*tangent.stress)[p], gradients(p, pack));
    }
  }
  for (int pack = 0; pack < packs_ && mean_lambda_ != 0; ++pack) {
    workspace.mean_gradients[pack] = {};
    for (int p = 0; p < point_count(); ++p)
      workspace.mean_gradients[pack] +=
          scaled(volumes_[p] / volume_, workspace.pushed_gradients[p][pack]);
  }
  if (!modes_.empty()) find_couplings(tangent.deformation, workspace);

  const int size = nodes_.size();
  for (int i = 0; i < size; ++i) {
    for (int pack = 0; pack < packs_; ++pack) find_rows(i, pack, tangent, workspace);
    for (int r = 0; r < 3; ++r) {
      const auto row = values.subspan(pattern.row_starts[3 * nodes_[i] + r]);
      for (int j = 0; j < size; ++j) {
        triples(row.subspan(offsets[i * size + j], 3))[0] += workspace.rows[r][j];
      }
    }
  }
}

}  // namespace cairn
