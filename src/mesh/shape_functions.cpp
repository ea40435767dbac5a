#include "mesh/shape_functions.hpp"

namespace cairn {
namespace {

constexpr std::array<Vec3, 8> cube_corners{{{-1, -1, -1},
                                            {1, -1, -1},
                                            {1, 1, -1},
                                            {-1, 1, -1},
                                            {-1, -1, 1},
                                            {1, -1, 1},
                                            {1, 1, 1},
                                            {-1, 1, 1}}};
constexpr std::array<Vec3, 4> simplex_corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// A function's value and gradient at a point. Products follow Leibniz's rule.
struct Jet {
  double value = 0;
  Vec3 gradient{};
};

Jet operator*(const Jet& a, const Jet& b) {
  return {a.value * b.value, a.value * b.gradient + b.value * a.gradient};
}

/// constant + slope · ξ
Jet affine(double constant, const Vec3& slope, const Vec3& point) {
  return {constant + dot(slope, point), slope};
}

/// For a node at `node` in the cube, the product over the axes of (1 ± ξ) / 2, or of 1 − ξ² where
/// the node is in the middle.
Jet cube_product(const Vec3& node, const Vec3& point) {
  Jet product{1};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3& unit = simplex_corners[axis + 1];
    product = product * (node[axis] == 0 ? affine(1, unit, point) * affine(1, -unit, point)
                                         : affine(0.5, node[axis] / 2 * unit, point));
  }
  return product;
}

Jet barycentric(int corner, const Vec3& point) {
  return corner == 0 ? affine(1, {-1, -1, -1}, point) : affine(0, simplex_corners[corner], point);
}

Jet quadratic_tetrahedron(int node, const Vec3& point) {
  if (node < 4) {
    const Jet own = barycentric(node, point);
    return own * Jet{2 * own.value - 1, 2 * own.gradient};
  }
  const auto [from, to] = middle_edges(ElementType::tet10)[node - 4];
  return Jet{4} * barycentric(from, point) * barycentric(to, point);
}

Jet shape_function(ElementType type, int node, const Vec3& point) {
  const Vec3 at = natural_node(type, node);
  switch (type) {
    case ElementType::hex8:
      return cube_product(at, point);
    case ElementType::hex20:
      return cube_product(at, point) * (node < 8 ? affine(-2, at, point) : Jet{1});
    case ElementType::tet4:
      return barycentric(node, point);
    case ElementType::tet10:
      return quadratic_tetrahedron(node, point);
    case ElementType::wedge6:
      return (node % 3 == 0 ? affine(1, {-1, -1, 0}, point) : barycentric(node % 3, point)) *
             affine(0.5, {0, 0, at[2] / 2}, point);
    case ElementType::pyramid5:
      return node < 4 ? cube_product(at, point) : affine(0.5, {0, 0, 0.5}, point);
  }
  return {};
}

Vec3 natural_corner(ElementType type, int corner) {
  if (linear_type(type) == ElementType::tet4) return simplex_corners[corner];
  if (type == ElementType::wedge6) {
    return simplex_corners[corner % 3] + Vec3{0, 0, corner < 3 ? -1.0 : 1.0};
  }
  return type == ElementType::pyramid5 && corner == 4 ? Vec3{0, 0, 1} : cube_corners[corner];
}

}  // namespace

ShapeFunctions shape_functions(ElementType type, const Vec3& natural) {
  ShapeFunctions shape;
  for (int node = 0; node < node_count(type); ++node) {
    const Jet function = shape_function(type, node, natural);
    shape.values[node] = function.value;
    shape.gradients[node] = function.gradient;
  }
  return shape;
}

Vec3 natural_node(ElementType type, int node) {
  if (node < corner_count(type)) return natural_corner(type, node);
  const auto [from, to] = middle_edges(type)[node - corner_count(type)];
  return (natural_corner(type, from) + natural_corner(type, to)) / 2;
}

}  // namespace cairn
