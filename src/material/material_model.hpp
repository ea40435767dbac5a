#pragma once

#include <memory>
#include <span>
#include <vector>

#include "material/elasticity.hpp"
#include "material/mandel.hpp"

namespace cairn {

enum class StrainMeasure : bool { small, large };

/// The deformation of a material point.
struct PointStrain {
  Mat3 strain{};  ///< the small strain ε, or Green's E
  /// ϑ, the mean of tr ε over the point's element, or the logarithm of that element's ratio of
  /// volumes. The pressure follows this, so that an element does not lock.
  double dilatation = 0;
  double temperature = 0;  ///< above that of the start
};

/// What a material point remembers. It is zero at the start.
struct MaterialHistory {
  Mat3 flow{};                ///< the plastic part of ε, or F_p⁻¹ − I
  double plastic_strain = 0;  ///< the equivalent one

  /// Appends it as four vectors.
  void pack(std::vector<Vec3>& state) const {
    state.insert(state.end(), {flow[0], flow[1], flow[2], Vec3{plastic_strain, 0, 0}});
  }
  /// One of a run of those.
  [[nodiscard]] static MaterialHistory of(std::span<const Vec3> packed, std::size_t point) {
    const auto own = packed.subspan(4 * point);
    return {{own[0], own[1], own[2]}, own[3][0]};
  }
};

/// For a unit of undeformed volume. The first three are the derivatives of the sum of the next two
/// by the parts of a PointStrain.
struct MaterialResponse {
  Mat3 stress{};           ///< Cauchy's or the second Piola–Kirchhoff stress, less what ϑ gives
  double mean_stress = 0;  ///< that part; positive in tension
  double heat_force = 0;
  double energy = 0;  ///< that is stored
  double plastic_work = 0;
  MaterialHistory history{};  ///< if the strain stays
};

struct MaterialTangent {
  /// On the terms that are due to the stress. With 1 the moduli are exact, and with 0 they are
  /// positive semidefinite.
  double stress_weight = 1;
  MandelMatrix moduli{};  ///< of (stress, mean_stress) by (strain, dilatation)
};

/// A constitutive law. It has no state, so any number of points and threads may share one.
class MaterialModel {
 public:
  MaterialModel(const Material& material, StrainMeasure strain_measure)
      : measure(strain_measure),
        shear_modulus(Elasticity(material).shear_modulus),
        bulk_modulus(Elasticity(material).bulk_modulus()),
        point_bulk_modulus(Elasticity(material).at_points().bulk_modulus()),
        expansion_(material.thermal_expansion) {}
  virtual ~MaterialModel() = default;

  /// For the way from the state `before` to that strain, in one increment. Unless `tangent` is
  /// null, it adds to its moduli. A large strain must be that of some positive volume.
  [[nodiscard]] virtual MaterialResponse respond(const PointStrain& now,
                                                 const MaterialHistory& before,
                                                 MaterialTangent* tangent) const = 0;

  /// Gives what varies within an element the moduli of plane stress, λ = 2 λ G / (λ + 2 G). That is
  /// right for an element whose strain along each direction does not vary along it.
  void vary_in_plane_stress() {
    const double lambda = bulk_modulus - 2 * shear_modulus / 3;
    point_bulk_modulus = 2 * shear_modulus * (lambda / (lambda + 2 * shear_modulus) + 1.0 / 3);
  }

 protected:
  /// A function of the temperature.
  struct Swelling {
    double value = 0;
    double slope = 0;
  };
  /// The ϑ of a free expansion, which stretches each length by α T.
  [[nodiscard]] Swelling free_dilatation(double temperature) const;
  /// The same of the strain's trace.
  [[nodiscard]] Swelling free_trace(double temperature) const;

  StrainMeasure measure;
  double shear_modulus;       ///< G
  double bulk_modulus;        ///< κ
  double point_bulk_modulus;  ///< κ_p, on a point's own dilatation; see Elasticity::at_points()

 private:
  double expansion_;  ///< α
};

/// That of Material::model. Each model is one source file with one of the functions below.
[[nodiscard]] std::unique_ptr<MaterialModel> material_model(const Material& material,
                                                            StrainMeasure measure);

[[nodiscard]] std::unique_ptr<MaterialModel> elastic_model(const Material& material,
                                                           StrainMeasure measure);
/// At large strain.
[[nodiscard]] std::unique_ptr<MaterialModel> neo_hookean_model(const Material& material);
[[nodiscard]] std::unique_ptr<MaterialModel> plastic_model(const Material& material,
                                                           StrainMeasure measure);

}  // namespace cairn
