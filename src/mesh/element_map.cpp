#include "mesh/element_map.hpp"

#include <algorithm>

namespace cairn {

ElementMap::ElementMap(const Mesh& mesh, const Element& element) : type_(element.type) {
  for (int i = 0; i < element.size(); ++i) {
    offsets_[i] = mesh.nodes[element[i]] - mesh.nodes[element[0]];
  }
}

Vec3 ElementMap::offset(const ShapeFunctions& shape) const {
  Vec3 sum;
  for (int i = 1; i < node_count(type_); ++i) sum += shape.values[i] * offsets_[i];
  return sum;
}

Mat3 ElementMap::jacobian(const ShapeFunctions& shape) const {
  Mat3 sum;
  for (int i = 1; i < node_count(type_); ++i) sum += outer(offsets_[i], shape.gradients[i]);
  return sum;
}

std::array<Vec3, max_element_nodes> ElementMap::mean_gradients() const {
  std::array<Vec3, max_element_nodes> means;
  double total = 0;
  for (const NaturalPoint& point : volume_rule(type_)) {
    const Mat3 j = jacobian(point.shape);
    const Mat3 weighted = point.weight * cofactors(j);
    total += point.weight * determinant(j);
    for (int i = 0; i < node_count(type_); ++i) means[i] += weighted * point.shape.gradients[i];
  }
  for (Vec3& mean : means) mean = mean / total;
  return means;
}

bool ElementMap::is_inverted() const {
  // det J over the product of its columns' lengths: 1 for a brick, 0 for a flat element.
  const auto quality = [&](const ShapeFunctions& shape) {
    const Mat3 columns = transposed(jacobian(shape));
    return determinant({normalized(columns[0]), normalized(columns[1]), normalized(columns[2])});
  };
  constexpr double round_off = 1e-10;
  const auto is_sound = [&](const NaturalPoint& point) { return quality(point.shape) > round_off; };
  if (!std::ranges::all_of(stiffness_rule(type_), is_sound)) return true;
  if (is_quadratic(type_)) return !std::ranges::all_of(mass_rule(type_), is_sound);
  for (int corner = 0; corner < corner_count(type_); ++corner) {
    if (quality(shape_functions(type_, natural_node(type_, corner))) <= -round_off) return true;
  }
  return false;
}

}  // namespace cairn
