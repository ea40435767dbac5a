#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "body/elements/body_pattern.hpp"
#include "core/trilinos.hpp"
#include "material/material.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// A sparse matrix on the degrees of freedom of one body: x, y and z of each node.
class BodyMatrix {
 public:
  /// Writes a matrix's entries, which start at zero, in the order of its pattern.
  using Fill = std::function<void(std::span<double> values)>;

  BodyMatrix(const BodyPattern& pattern, const Fill& fill);

  /// mass_factor · M + stiffness_factor · K for one material.
  BodyMatrix(const Mesh& mesh, const Material& material, double mass_factor,
             double stiffness_factor);

  /// Another matrix, which shares this one's pattern.
  [[nodiscard]] BodyMatrix with_values(const Fill& fill) const;

  /// Multiplies the nodal vectors of one or more bodies, stored one body after the other.
  void multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const;

  /// The count of rows.
  [[nodiscard]] int size() const;

  /// The compressed rows, as in BodyPattern.
  [[nodiscard]] std::span<const std::size_t> row_starts() const;
  [[nodiscard]] std::span<const int> columns() const;
  [[nodiscard]] std::span<const double> values() const;

  [[nodiscard]] const Teuchos::RCP<const CrsMatrix>& tpetra() const { return matrix_; }

 private:
  BodyMatrix() = default;

  Teuchos::RCP<const CrsMatrix> matrix_;
};

}  // namespace cairn
