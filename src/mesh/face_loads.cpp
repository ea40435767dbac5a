#include "mesh/face_loads.hpp"

#include <vector>

#include "mesh/quadrature.hpp"

namespace cairn {
namespace {

/// The base of an element has the shape functions of a face, and the same order of nodes.
std::vector<NaturalPoint> face_rule(ElementType type) {
  const int sides = corner_count(type) == 8 ? 4 : 3;
  std::vector<NaturalPoint> rule = base_rule(type);
  for (NaturalPoint& point : rule) {
    for (int i = 0; i < sides; ++i) {
      point.shape.values[sides + i] = point.shape.values[corner_count(type) + i];
      point.shape.gradients[sides + i] = point.shape.gradients[corner_count(type) + i];
    }
  }
  return rule;
}

const std::vector<NaturalPoint>& rule_for(const ElementFace& face) {
  using enum ElementType;
  static const std::array rules{face_rule(tet4), face_rule(tet10), face_rule(hex8),
                                face_rule(hex20)};
  return rules[2 * (face.side_count() - 3) + (face.is_quadratic() ? 1 : 0)];
}

/// n dA
Vec3 area_at(const NaturalPoint& point, std::span<const Vec3> positions, const ElementFace& face) {
  Vec3 along;
  Vec3 across;
  for (int i = 1; i < face.node_count(); ++i) {
    const Vec3 offset = positions[face.node(i)] - positions[face.node(0)];
    along += point.shape.gradients[i][0] * offset;
    across += point.shape.gradients[i][1] * offset;
  }
  return point.weight * cross(along, across);
}

}  // namespace

std::array<Vec3, 8> nodal_areas(std::span<const Vec3> positions, const ElementFace& face) {
  std::array<Vec3, 8> areas;
  for (const NaturalPoint& point : rule_for(face)) {
    const Vec3 area = area_at(point, positions, face);
    for (int i = 0; i < face.node_count(); ++i) areas[i] += point.shape.values[i] * area;
  }
  return areas;
}

std::array<double, 8> nodal_shares(std::span<const Vec3> positions, const ElementFace& face) {
  std::array<double, 8> shares{};
  for (const NaturalPoint& point : rule_for(face)) {
    const double area = norm(area_at(point, positions, face));
    for (int i = 0; i < face.node_count(); ++i) shares[i] += point.shape.values[i] * area;
  }
  return shares;
}

}  // namespace cairn
