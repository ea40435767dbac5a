#include "io/results/pictures/tessellation.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace cairn {
namespace {

using GridPoint = std::array<int, 3>;

/// Equal angles, rather than equal steps on the cube, make the facets nearly equal.
Vec3 on_sphere(const GridPoint& point, int divisions) {
  Vec3 on_cube;
  for (int axis = 0; axis < 3; ++axis) {
    on_cube[axis] = std::tan(std::numbers::pi / 4 * (2 * point[axis] - divisions) / divisions);
  }
  return normalized(on_cube);
}

}  // namespace

Facets unit_sphere(int divisions) {
  Facets sphere;
  std::map<GridPoint, int> numbers;
  const auto node = [&](int axis, int level, int i, int j) {
    GridPoint point{};
    point[axis] = level;
    point[(axis + 1) % 3] = i;
    point[(axis + 2) % 3] = j;
    const auto [entry, is_new] = numbers.emplace(point, sphere.nodes.size());
    if (is_new) sphere.nodes.push_back(on_sphere(point, divisions));
    return entry->second;
  };
  for (int axis = 0; axis < 3; ++axis) {
    for (const int level : {0, divisions}) {
      for (int cell = 0; cell < divisions * divisions; ++cell) {
        const int i = cell % divisions;
        const int j = cell / divisions;
        Facet facet{node(axis, level, i, j), node(axis, level, i + 1, j),
                    node(axis, level, i + 1, j + 1), node(axis, level, i, j + 1)};
        if (level == 0) std::swap(facet[1], facet[3]);
        sphere.faces.push_back(facet);
      }
    }
  }
  return sphere;
}

void append_faces(std::vector<Facet>& all, const std::vector<Facet>& faces, int first_node) {
  for (Facet facet : faces) {
    for (int& node : facet) node += first_node;
    all.push_back(facet);
  }
}

}  // namespace cairn
