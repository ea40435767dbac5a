#pragma once

#include <vector>

#include "model/model.hpp"

namespace cairn {

/// One body of a group's shape, before any rotation or scale.
struct ShapeMeasure {
  Vec3 size{};       ///< of the box around it
  double nodes = 0;  ///< or vertices
};

/// One for each connected piece of a mesh, and otherwise one. The group has moving bodies.
[[nodiscard]] std::vector<ShapeMeasure> shape_measures(const Group& group);

/// The least and the greatest of the sizes along x, y and z of a group's moving bodies.
struct SizeRange {
  double least = 0;
  double greatest = 0;
};
[[nodiscard]] SizeRange size_range(const Group& group);

}  // namespace cairn
