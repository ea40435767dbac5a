#pragma once

#include "mesh/mesh.hpp"

namespace cairn {

/// Some equal finite-element bodies, before any matrix is made. The estimates below are fitted to
/// runs of boxes, and good to a factor of about two.
struct MeshCount {
  double nodes = 0;  ///< of each
  Vec3 size{};       ///< of its bounds
  double copies = 1;
  bool is_lagrangian = false;
  double flatness = 1;  ///< of its elements; see flatness_of()

  // The bytes of all their matrices, if they are whole and if they are split:
  [[nodiscard]] double factor_bytes() const;
  [[nodiscard]] double multigrid_bytes() const;

  // The work of their set-up and of some steps, on the busiest rank, in products with K for one
  // node:
  [[nodiscard]] double factor_work(double steps, int ranks) const;
  [[nodiscard]] double multigrid_work(double steps, int ranks) const;

 private:
  /// The nodes along an edge of the cube whose factors are as wide.
  [[nodiscard]] double breadth() const;
};

/// The mean of the elements' length over their thickness, and 1 for a mesh of cubes.
[[nodiscard]] double flatness_of(const Mesh& mesh);

}  // namespace cairn
