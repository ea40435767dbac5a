#include "constraint/common_points.hpp"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

/// Each is the furthest from the point, the line or the plane of those before it.
std::array<int, lever_terms> spanning_nodes(const CollisionShape& collider) {
  const auto nodes = std::span(collider.mesh().nodes).first(collider.surface_node_count());
  const auto furthest = [&](const auto& distance) {
    return static_cast<int>(std::ranges::max_element(nodes, {}, distance) - nodes.begin());
  };
  const int a = furthest([](const Vec3& x) { return squared_norm(x); });
  const int b = furthest([&](const Vec3& x) { return squared_norm(x - nodes[a]); });
  const Vec3 line = nodes[b] - nodes[a];
  const int c = furthest([&](const Vec3& x) { return squared_norm(cross(line, x - nodes[a])); });
  const Vec3 normal = cross(line, nodes[c] - nodes[a]);
  return {a, b, c, furthest([&](const Vec3& x) { return std::abs(dot(normal, x - nodes[a])); })};
}

/// Where the forces on a body's surface nodes have their moments. For a co-rotated body that is in
/// its undeformed shape, which is placed by the mean of those nodes, as a ghost knows no other.
std::vector<Vec3> acting_places(const Bodies& bodies, int index) {
  const Body& body = bodies.all()[index];
  const auto positions = body.surface_of(bodies.positions());
  std::vector<Vec3> places(positions.begin(), positions.end());
  if (body.prototype->is_affine() || body.prototype->is_lagrangian()) return places;
  Vec3 shift;
  for (std::size_t n = 0; n < places.size(); ++n) {
    places[n] = bodies.rotations()[index] * body.collision_shape().mesh().nodes[n];
    shift += (positions[n] - places[n]) / static_cast<double>(places.size());
  }
  for (Vec3& place : places) place += shift;
  return places;
}

}  // namespace

void share_points(std::span<Contact> pair, const Bodies& bodies, std::vector<NodeWeight>& terms) {
  const std::vector<Vec3> first_places = acting_places(bodies, pair.front().first_body);
  const bool is_first_affine = bodies.all()[pair.front().first_body].prototype->is_affine();
  const auto first_point = [&](const ContactPoint& geometry) {
    return is_first_affine ? geometry.point : geometry.first.value_of(first_places);
  };
  const Body& second = bodies.all()[pair.front().second_body];
  const std::vector<Vec3> positions = acting_places(bodies, pair.front().second_body);
  if (second.prototype->is_affine()) {
    const Vec3 centre = AffineField::read(positions).vector;
    for (Contact& contact : pair) {
      contact.geometry.second = affine_point(first_point(contact.geometry) - centre);
    }
    return;
  }
  const auto [a, b, c, d] = spanning_nodes(second.collision_shape());
  const Mat3 edges{positions[b] - positions[a], positions[c] - positions[a],
                   positions[d] - positions[a]};
  std::size_t count = 0;
  for (const Contact& contact : pair) count += contact.geometry.second.count + lever_terms;
  terms.reserve(count);  // the points view it
  for (Contact& contact : pair) {
    SurfacePoint& point = contact.geometry.second;
    const Vec3 shares = cofactors(edges) *
                        (first_point(contact.geometry) - point.value_of(positions)) /
                        determinant(edges);
    const auto first = std::ssize(terms);
    for (int k = 0; k < point.count; ++k) terms.push_back(point.term(k));
    terms.insert(
        terms.end(),
        {{a, -shares[0] - shares[1] - shares[2]}, {b, shares[0]}, {c, shares[1]}, {d, shares[2]}});
    point = {.count = point.count + lever_terms, .mean = &terms[first]};
    contact.geometry.has_lever = true;
  }
}

}  // namespace cairn
