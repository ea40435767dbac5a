#pragma once

#include <span>

#include "body/material.hpp"
#include "core/trilinos.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// A sparse matrix on the degrees of freedom of one body: x, y and z of each node.
class BodyMatrix {
 public:
  /// Assembles mass_factor · M + stiffness_factor · K, with the consistent mass M, which gives the
  /// exact moments of inertia even for one element.
  BodyMatrix(const Mesh& mesh, const Material& material, double mass_factor,
             double stiffness_factor);

  static BodyMatrix mass(const Mesh& mesh, const Material& material) {
    return {mesh, material, 1, 0};
  }
  static BodyMatrix stiffness(const Mesh& mesh, const Material& material) {
    return {mesh, material, 0, 1};
  }

  /// Multiplies the nodal vectors of one or more bodies, stored one body after the other.
  void multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const;

  /// The count of rows.
  [[nodiscard]] int size() const;

  [[nodiscard]] const Teuchos::RCP<const CrsMatrix>& tpetra() const { return matrix_; }

 private:
  Teuchos::RCP<const CrsMatrix> matrix_;
};

}  // namespace cairn
