#include <cmath>

#include "core/algebra/symmetric_eigen.hpp"
#include "material/material_model.hpp"

namespace cairn {
namespace {

/// A point that is on the yield surface but for this share answers elastically. So an increment
/// starts with the elastic tangent, which is safe if it unloads.
constexpr double yield_rounding = 1e-10;

/// R D Rᵀ
MandelMatrix transformed(const MandelMatrix& r, const MandelMatrix& d) {
  const auto times_transpose = [](const MandelMatrix& a, const MandelMatrix& b) {
    MandelMatrix product{};
    for (int i = 0; i < mandel_size; ++i) {
      for (int j = 0; j < mandel_size; ++j) {
        for (int k = 0; k < mandel_size; ++k) product[i][j] += a[i][k] * b[j][k];
      }
    }
    return product;
  };
  return times_transpose(r, times_transpose(r, d));
}

/// Von Mises's criterion with linear isotropic hardening, by the radial return. At large strain
/// F = F_e F_p, and the same return acts on the logarithms of the elastic stretches (Simo,
/// "Algorithms for static and dynamic multiplicative plasticity that preserve the classical return
/// mapping schemes of the infinitesimal theory").
///
/// With the elastic strain e, and the excess x = tr e − ϑ of a point's dilatation over its
/// element's,
///
///   W = G ‖dev e‖² + κ_p x² / 2 + κ ϑ² / 2
///
/// The first two terms yield together. If the second stayed elastic, a flowing element would lock.
class PlasticModel final : public MaterialModel {
 public:
  PlasticModel(const Material& material, StrainMeasure strain_measure)
      : MaterialModel(material, strain_measure),
        yield_stress_(material.yield_stress),
        hardening_(material.hardening_modulus) {}

  MaterialResponse respond(const PointStrain& now, const MaterialHistory& before,
                           MaterialTangent* tangent) const override {
    if (measure == StrainMeasure::large) return at_large_strain(now, before, tangent);
    MaterialResponse response = radial_return(now.strain - before.flow, now, before.plastic_strain,
                                              tangent != nullptr ? &tangent->moduli : nullptr)
                                    .response;
    response.history.flow += before.flow;
    return response;
  }

 private:
  struct Return {
    MaterialResponse response;  ///< whose flow is only that of this increment
    double share = 1;           ///< β, of the trial stress that is left
  };

  [[nodiscard]] Return radial_return(const Mat3& trial, const PointStrain& now,
                                     double plastic_strain, MandelMatrix* moduli) const {
    const Mat3 distortion = deviator(trial);
    const double excess = trace(trial) - now.dilatation;
    const double own_stress = point_bulk_modulus * excess;
    const Mat3 stress = 2 * shear_modulus * distortion + Mat3::diagonal(own_stress);
    const double energy =
        shear_modulus * contraction(distortion, distortion) + own_stress * excess / 2;

    const double equivalent = std::sqrt(6 * shear_modulus * energy);  // von Mises's stress
    const double strength = yield_stress_ + hardening_ * plastic_strain;
    const bool yields = equivalent > (1 + yield_rounding) * strength;
    const double flow = yields ? (equivalent - strength) / (3 * shear_modulus + hardening_) : 0;
    const double share = yields ? (strength + hardening_ * flow) / equivalent : 1;

    if (moduli != nullptr) {
      const MandelVector unit = mandel(Mat3::identity());
      const MandelVector difference = mandel(Mat3::identity(), -1);
      add_congruence(2 * share * shear_modulus, Mat3::identity(), *moduli);
      add_outer(-2 * share * shear_modulus / 3, unit, unit, *moduli);
      add_outer(share * point_bulk_modulus, difference, difference, *moduli);
      (*moduli)[dilatation_entry][dilatation_entry] += bulk_modulus;
      const MandelVector direction = mandel(stress, -own_stress);
      const double left = hardening_ / (3 * shear_modulus + hardening_);
      if (yields) add_outer((left - share) / (2 * energy), direction, direction, *moduli);
    }
    const Swelling heat = free_dilatation(now.temperature);
    const double swelling = now.dilatation - heat.value;
    return {{.stress = share * stress,
             .mean_stress = bulk_modulus * swelling - share * own_stress,
             .heat_force = -bulk_modulus * swelling * heat.slope,
             .energy = share * share * energy + bulk_modulus * swelling * swelling / 2,
             .plastic_work = (strength + hardening_ * flow / 2) * flow,
             .history = {(1 - share) * (distortion + Mat3::diagonal(excess / 3)),
                         plastic_strain + flow}},
            share};
  }

  /// It works along the axes Nₐ = F_p⁻¹ nₐ, where the nₐ are those of the trial elastic strain.
  /// With the squares cₐ of its stretches, S = Σ τₐ / cₐ Nₐ Nₐᵀ.
  [[nodiscard]] MaterialResponse at_large_strain(const PointStrain& now,
                                                 const MaterialHistory& before,
                                                 MaterialTangent* tangent) const {
    const Mat3 unflow = Mat3::identity() + before.flow;
    const SymmetricEigen trial(congruence(transposed(unflow), now.strain) +
                               symmetric_part(before.flow) +
                               0.5 * (transposed(before.flow) * before.flow));
    const Mat3 axes = unflow * transposed(trial.vectors);
    Vec3 squares;
    Vec3 logarithms;
    for (int a = 0; a < 3; ++a) {
      squares[a] = 1 + 2 * trial.values[a];
      logarithms[a] = std::log1p(2 * trial.values[a]) / 2;
    }
    MandelMatrix moduli{};
    Return found = radial_return(Mat3::diagonal(logarithms), now, before.plastic_strain,
                                 tangent != nullptr ? &moduli : nullptr);
    MaterialResponse& response = found.response;
    Vec3 principal;
    Vec3 relaxing;
    for (int a = 0; a < 3; ++a) {
      principal[a] = response.stress[a][a] / squares[a];
      relaxing[a] = std::expm1(-response.history.flow[a][a]);
    }
    response.stress = congruence(axes, Mat3::diagonal(principal));
    response.history.flow = before.flow + axes * Mat3::diagonal(relaxing) * trial.vectors;
    if (tangent != nullptr) add_moduli(axes, squares, principal, found.share, moduli, *tangent);
    return response;
  }

  /// From the `moduli` of the logarithms, and the `principal` values τₐ / cₐ.
  void add_moduli(const Mat3& axes, const Vec3& squares, const Vec3& principal, double share,
                  MandelMatrix moduli, MaterialTangent& tangent) const {
    const double weight = tangent.stress_weight;
    for (int a = 0; a < 3; ++a) {
      for (int k = 0; k < mandel_size; ++k) {
        moduli[a][k] /= squares[a];
        moduli[k][a] /= squares[a];
      }
    }
    for (int a = 0; a < 3; ++a) {
      moduli[a][a] -= 2 * weight * principal[a] / squares[a];
      // 2 (Sᵢ − Sⱼ) / (cᵢ − cⱼ), in a form that holds where the two are equal.
      const auto [i, j] = mandel_axes[3 + a];
      const double ratio = squares[i] / squares[j] - 1;
      const double slope = (ratio != 0 ? std::log1p(ratio) / ratio : 1) / squares[j];
      moduli[3 + a][3 + a] = share * shear_modulus * slope * (1 / squares[i] + 1 / squares[j]) -
                             weight * (principal[i] / squares[j] + principal[j] / squares[i]);
    }
    MandelMatrix turn{};
    add_congruence(1, axes, turn);
    turn[dilatation_entry][dilatation_entry] = 1;
    moduli = transformed(turn, moduli);
    for (int i = 0; i < mandel_size; ++i) {
      for (int j = 0; j < mandel_size; ++j) tangent.moduli[i][j] += moduli[i][j];
    }
  }

  double yield_stress_;
  double hardening_;
};

}  // namespace

std::unique_ptr<MaterialModel> plastic_model(const Material& material, StrainMeasure measure) {
  return std::make_unique<PlasticModel>(material, measure);
}

}  // namespace cairn
