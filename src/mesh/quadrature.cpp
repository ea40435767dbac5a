#include "mesh/quadrature.hpp"

#include <cmath>
#include <numbers>

namespace cairn {
namespace {

struct LinePoint {
  double position = 0;
  double weight = 0;
};
using LineRule = std::vector<LinePoint>;
using Rule = std::vector<NaturalPoint>;

/// Gauss and Legendre's rule on [−1, 1], with 2 to 5 points. It is exact to degree 2 count − 1.
LineRule gauss(int count) {
  const auto mirrored = [](LineRule half) {
    for (const auto [position, weight] : LineRule(half)) {
      if (position > 0) half.push_back({-position, weight});
    }
    return half;
  };
  if (count == 2) return mirrored({{std::numbers::inv_sqrt3, 1}});
  if (count == 3) return mirrored({{0, 8.0 / 9}, {std::sqrt(0.6), 5.0 / 9}});
  if (count == 4) {
    const double spread = 2 * std::sqrt(1.2);
    return mirrored({{std::sqrt((3 - spread) / 7), (18 + std::sqrt(30)) / 36},
                     {std::sqrt((3 + spread) / 7), (18 - std::sqrt(30)) / 36}});
  }
  const double spread = 2 * std::sqrt(10.0 / 7);
  return mirrored({{0, 128.0 / 225},
                   {std::sqrt(5 - spread) / 3, (322 + 13 * std::sqrt(70)) / 900},
                   {std::sqrt(5 + spread) / 3, (322 - 13 * std::sqrt(70)) / 900}});
}

NaturalPoint point_at(ElementType type, const Vec3& position, double weight) {
  return {position, weight, shape_functions(type, position)};
}

/// A point of the cube [−1, 1]³, after the cube is collapsed on to the element.
NaturalPoint collapsed(ElementType type, Vec3 position, double weight) {
  int simplex_axes = 0;
  if (type == ElementType::wedge6) simplex_axes = 2;
  if (linear_type(type) == ElementType::tet4) simplex_axes = 3;
  double room = 1;
  for (int axis = simplex_axes - 1; axis >= 0; --axis) {
    position[axis] = room * (1 + position[axis]) / 2;
    weight *= room / 2;
    room -= position[axis];
  }
  return point_at(type, position, weight);
}

Rule product_rule(ElementType type, const LineRule& first, const LineRule& second,
                  const LineRule& third) {
  Rule rule;
  for (const LinePoint& z : third) {
    for (const LinePoint& y : second) {
      for (const LinePoint& x : first) {
        rule.push_back(
            collapsed(type, {x.position, y.position, z.position}, x.weight * y.weight * z.weight));
      }
    }
  }
  return rule;
}

Rule gauss_rule(ElementType type, int first, int second, int third) {
  return product_rule(type, gauss(first), gauss(second), gauss(third));
}

/// Symmetric, and exact to degree 2.
Rule four_point_rule(ElementType tetrahedron) {
  const double low = (5 - std::sqrt(5)) / 20;
  Rule rule;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 position = Vec3{low, low, low} + (1 - 4 * low) * natural_node(tetrahedron, corner);
    rule.push_back(point_at(tetrahedron, position, 1.0 / 24));
  }
  return rule;
}

/// Symmetric, and exact to degree 2 in the triangle and 3 along the axis.
Rule six_point_wedge_rule() {
  Rule rule;
  for (int corner = 0; corner < 6; ++corner) {
    const auto [x, y, z] = natural_node(ElementType::wedge6, corner).components;
    const Vec3 position{1.0 / 6 + x / 2, 1.0 / 6 + y / 2, std::numbers::inv_sqrt3 * z};
    rule.push_back(point_at(ElementType::wedge6, position, 1.0 / 6));
  }
  return rule;
}

}  // namespace

std::span<const NaturalPoint> stiffness_rule(ElementType type) {
  using enum ElementType;
  static const std::array rules{gauss_rule(hex8, 2, 2, 2),
                                gauss_rule(hex20, 3, 3, 3),
                                Rule{point_at(tet4, {0.25, 0.25, 0.25}, 1.0 / 6)},
                                four_point_rule(tet10),
                                six_point_wedge_rule(),
                                gauss_rule(pyramid5, 2, 2, 2)};
  return rules[static_cast<int>(type)];
}

std::span<const NaturalPoint> volume_rule(ElementType type) {
  static const Rule cubic = gauss_rule(ElementType::tet10, 2, 3, 3);
  if (type == ElementType::tet10) return cubic;
  return stiffness_rule(type);
}

std::span<const NaturalPoint> mass_rule(ElementType type) {
  using enum ElementType;
  static const std::array rules{gauss_rule(hex8, 3, 3, 3),   gauss_rule(hex20, 5, 5, 5),
                                four_point_rule(tet4),       gauss_rule(tet10, 4, 5, 5),
                                gauss_rule(wedge6, 2, 3, 3), gauss_rule(pyramid5, 2, 2, 3)};
  return rules[static_cast<int>(type)];
}

std::vector<NaturalPoint> base_rule(ElementType type) {
  // Collapsing halves the weight along a tetrahedron's third axis.
  const double weight = linear_type(type) == ElementType::tet4 ? 2 : 1;
  return product_rule(type, gauss(3), gauss(3), {{-1, weight}});
}

}  // namespace cairn
