#include "observe/contact_pressure.hpp"

#include <algorithm>
#include <cmath>

#include "constraint/common_points.hpp"

namespace cairn {
namespace {

/// What one contact does at one node of a finite-element body.
struct NodalShare {
  const Body& body;
  int node;
  const ContactPoint& geometry;
  Vec3 inward;   ///< the contact's normal, into that body
  double force;  ///< of the whole contact, along its normal
  double share;
};

template <class Visit>
void for_each_nodal_share(const Scene& scene, const Visit& visit) {
  for (int c = 0; c < scene.contacts.size(); ++c) {
    const ContactPoint& geometry = scene.contacts[c].geometry;
    const double force = scene.impulses[c][2] / scene.step.length;
    scene.contacts[c].for_each_side([&](int index, const SurfacePoint& point, double sign) {
      const Body& body = scene.bodies.all()[index];
      if (body.prototype->is_affine()) return;
      // On its own quadratic face a multiplier has a negative weight at the other corners, and
      // leaving those out gives each node the multipliers' value there. So has a point on one.
      const auto share_of = [&](int k) {
        const double weight = point.term(k).weight;
        return geometry.area > 0 && sign < 0 ? std::abs(weight) : std::max(weight, 0.0);
      };
      const int count = point.count - (sign < 0 && geometry.has_lever ? lever_terms : 0);
      double sum = 0;
      for (int k = 0; k < count; ++k) sum += share_of(k);
      for (int k = 0; k < count; ++k) {
        visit(NodalShare{body, point.term(k).node, geometry, sign * geometry.normal, force,
                         geometry.area > 0 ? share_of(k) : share_of(k) / sum});
      }
    });
  }
}

}  // namespace

std::vector<double> contact_pressures(const Scene& scene) {
  if (!scene.bodies.kinds().has_elements)
    return std::vector<double>(scene.bodies.owned_node_count());
  // A node on a seam belongs to two faces, and the area of one that only touches must not dilute
  // the pressure on the other. So each face counts by how much it looks the way that the node is
  // pressed.
  std::vector<Vec3> sums(scene.bodies.node_count());
  for_each_nodal_share(scene, [&](const NodalShare& at) {
    if (at.geometry.area > 0) sums[at.body.first_node + at.node] += at.share * at.force * at.inward;
  });
  scene.world.ghosts.add_to_owners(sums);
  std::vector<Vec3> pressed = sums;
  scene.world.ghosts.copy_to_ghosts(pressed);

  enum Sum { point_pressure, mortar_force, mortar_area };  // as a Vec3, which ghosts can exchange
  std::ranges::fill(sums, Vec3{});
  for_each_nodal_share(scene, [&](const NodalShare& at) {
    Vec3& sum = sums[at.body.first_node + at.node];
    if (at.geometry.area > 0) {
      const double cosine = dot(at.inward, normalized(pressed[at.body.first_node + at.node]));
      sum[mortar_force] += cosine * cosine * at.share * at.force;
      sum[mortar_area] += cosine * cosine * at.share * at.geometry.area;
      return;
    }
    const double area = std::get<Surface>(at.body.posed).facing_area(at.node, -at.inward);
    if (area > 0) sum[point_pressure] += at.share * at.force / area;
  });
  scene.world.ghosts.add_to_owners(sums);

  std::vector<double> pressures(scene.bodies.owned_node_count());
  for (std::size_t i = 0; i < pressures.size(); ++i) {
    const Vec3& sum = sums[i];
    pressures[i] =
        sum[point_pressure] + (sum[mortar_area] > 0 ? sum[mortar_force] / sum[mortar_area] : 0);
  }
  return pressures;
}

}  // namespace cairn
