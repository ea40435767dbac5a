#include "constraint/contact_rows.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "core/threads.hpp"

namespace cairn {

void ContactRows::assign(std::span<const Contact> contacts, const Bodies& bodies) {
  frames_.resize(contacts.size());
  for_each_index(size(), 512, [&](int c) { frames_[c] = frame_around(contacts[c].touch.normal); });
  starts_.assign(1, 0);
  nodes_.clear();
  weights_.clear();
  for (const Contact& contact : contacts) {
    contact.for_each_side([&](int body, const SurfacePoint& point, double sign) {
      for (int k = 0; k < point.count; ++k) {
        nodes_.push_back(bodies.all()[body].first_node + point.nodes[k]);
        weights_.push_back(sign * point.weights[k]);
      }
    });
    starts_.push_back(static_cast<int>(nodes_.size()));
  }
}

std::vector<char> ContactRows::used_nodes(int node_count) const {
  std::vector<char> used(node_count);
  for (const int node : nodes_) used[node] = 1;
  return used;
}

void ContactRows::gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const {
  for_each_index(size(), 512, [&](int c) {
    Vec3 sum;
    for (int k = starts_[c]; k < starts_[c + 1]; ++k) sum += weights_[k] * nodal[nodes_[k]];
    relative[c] = frames_[c] * sum;
  });
}

void ContactRows::scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  std::ranges::fill(flat(nodal), 0.0);
  for (int c = 0; c < size(); ++c) {
    const Vec3 impulse = transpose_times(frames_[c], impulses[c]);
    for (int k = starts_[c]; k < starts_[c + 1]; ++k) nodal[nodes_[k]] += weights_[k] * impulse;
  }
}

}  // namespace cairn
