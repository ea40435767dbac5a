#include "constraint/wrenches/patch.hpp"

#include <algorithm>
#include <numeric>

#include "body/affine/affine_field.hpp"
#include "body/mass_properties.hpp"
#include "core/rotation.hpp"

namespace cairn {

Patch::Patch(const CollisionShape& collider, const Vec3& point, double radius) {
  constexpr std::size_t fewest = 4;
  constexpr double min_width = 1e-3;  // about the square of the patch's width over its length
  const std::vector<Vec3>& nodes = collider.mesh().nodes;
  const auto distance = [&](int node) { return norm(nodes[node] - point); };
  std::vector<int> nearest(collider.surface_node_count());
  std::iota(nearest.begin(), nearest.end(), 0);
  std::ranges::stable_sort(nearest, {}, distance);

  const auto is_enough = [&] {
    if (nodes_.size() < fewest) return false;
    const Mat3 moment = second_moment(nodes);
    return trace(cofactors(moment)) > min_width * trace(moment) * trace(moment);
  };
  for (const int node : nearest) {
    // Nodes that are equally far go together, so that a symmetric joint stays symmetric.
    const bool is_further = distance(node) > radius + 1e-6 * collider.feature_size();
    if (is_further && is_enough()) break;
    radius = std::max(radius, distance(node));
    nodes_.push_back(node);
  }
}

Vec3 Patch::mean_of(std::span<const Vec3> positions) const {
  Vec3 sum;
  for (const int node : nodes_) sum += positions[node];
  return sum / static_cast<double>(nodes_.size());
}

Mat3 Patch::second_moment(std::span<const Vec3> positions) const {
  const Vec3 mean = mean_of(positions);
  Mat3 moment;
  for (const int node : nodes_) moment += outer(positions[node] - mean, positions[node] - mean);
  return moment;
}

RigidMap Patch::fit(const CollisionShape& collider, std::span<const Vec3> positions) const {
  const std::vector<Vec3>& own = collider.mesh().nodes;
  const Vec3 mean = mean_of(positions);
  const Vec3 own_mean = mean_of(own);
  Mat3 moment;
  for (const int node : nodes_) moment += outer(positions[node] - mean, own[node] - own_mean);
  moment = 1 / frobenius_norm(moment) * moment;
  // The cofactors have the same rotation, and supply the normal that a flat patch lacks.
  Mat3 rotation = polar_rotation(moment + cofactors(moment));
  // They weigh a strain otherwise than shares() does, so Newton's method finds the least squares.
  for (int iteration = 0; iteration < 2; ++iteration) {
    const Mat3 turned = moment * transposed(rotation);
    rotation = rotation_matrix(inverse(inertia_from(symmetric_part(turned))) * moment_of(turned)) *
               rotation;
  }
  return {rotation, mean - rotation * own_mean};
}

std::vector<Patch::Share> Patch::shares(std::span<const Vec3> positions, const Vec3& point) const {
  const Vec3 mean = mean_of(positions);
  const Mat3 inverse_inertia = inverse(inertia_from(second_moment(positions)));
  const Mat3 even = Mat3::diagonal(1 / static_cast<double>(nodes_.size()));
  std::vector<Share> all;
  all.reserve(nodes_.size());
  for (const int node : nodes_) {
    const Mat3 spin = inverse_inertia * cross_matrix(positions[node] - mean);
    all.push_back({even - cross_matrix(point - mean) * spin, spin});
  }
  return all;
}

}  // namespace cairn
