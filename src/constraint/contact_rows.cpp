#include "constraint/contact_rows.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "core/threads.hpp"

namespace cairn {

void ContactRows::assign(std::span<const Contact> contacts, const Bodies& bodies) {
  rows_.resize(contacts.size());
  for_each_index(size(), 512, [&](int c) {
    Row& row = rows_[c];
    row.frame = frame_around(contacts[c].touch.normal);
    row.count = 0;
    contacts[c].for_each_side([&](int body, const SurfacePoint& point, double sign) {
      for (int k = 0; k < point.count; ++k, ++row.count) {
        row.nodes[row.count] = bodies.all()[body].first_node + point.nodes[k];
        row.weights[row.count] = sign * point.weights[k];
      }
    });
  });
}

std::vector<char> ContactRows::used_nodes(int node_count) const {
  std::vector<char> used(node_count);
  for (const Row& row : rows_) {
    for (int k = 0; k < row.count; ++k) used[row.nodes[k]] = 1;
  }
  return used;
}

void ContactRows::gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const {
  for_each_index(size(), 512, [&](int c) {
    const Row& row = rows_[c];
    Vec3 sum;
    for (int k = 0; k < row.count; ++k) sum += row.weights[k] * nodal[row.nodes[k]];
    relative[c] = row.frame * sum;
  });
}

void ContactRows::scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  std::ranges::fill(flat(nodal), 0.0);
  for (int c = 0; c < size(); ++c) {
    const Row& row = rows_[c];
    const Vec3 impulse = transpose_times(row.frame, impulses[c]);
    for (int k = 0; k < row.count; ++k) nodal[row.nodes[k]] += row.weights[k] * impulse;
  }
}

}  // namespace cairn
