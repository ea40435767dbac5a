#pragma once

#include <algorithm>

#include "core/mat3.hpp"
#include "material/material.hpp"

namespace cairn {

/// Hooke's law in Lamé's form.
struct Elasticity {
  double lambda = 0;
  double shear_modulus = 0;

  explicit Elasticity(const Material& material)
      : lambda(material.young_modulus * material.poisson_ratio /
               ((1 + material.poisson_ratio) * (1 - 2 * material.poisson_ratio))),
        shear_modulus(material.young_modulus / (2 * (1 + material.poisson_ratio))) {}

  [[nodiscard]] double bulk_modulus() const { return lambda + 2 * shear_modulus / 3; }

  /// What acts at each point of an element. A mesh cannot keep the volume at all of those and still
  /// deform, so the rest of a great λ acts only on the element's mean dilatation.
  [[nodiscard]] Elasticity at_points() const {
    constexpr double max_ratio = 9;  // that of ν = 0.45
    Elasticity capped = *this;
    capped.lambda = std::min(lambda, max_ratio * shear_modulus);
    return capped;
  }

  /// σ = λ tr(∇d) I + G (∇d + ∇dᵀ)
  [[nodiscard]] Mat3 stress(const Mat3& displacement_gradient) const {
    return Mat3::diagonal(lambda * trace(displacement_gradient)) +
           shear_modulus * (displacement_gradient + transposed(displacement_gradient));
  }

  /// The stiffness per volume between two nodes with these shape-function gradients.
  [[nodiscard]] Mat3 stiffness(const Vec3& row, const Vec3& column) const {
    return lambda * outer(row, column) +
           shear_modulus * (outer(column, row) + Mat3::diagonal(dot(row, column)));
  }
};

}  // namespace cairn
