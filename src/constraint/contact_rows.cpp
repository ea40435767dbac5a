#include "constraint/contact_rows.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "core/threads.hpp"

namespace cairn {

void ContactRows::assign(std::span<const Contact> contacts, const Bodies& bodies) {
  frames_.clear();
  sides_.clear();
  first_side_.assign(1, 0);
  const auto add_side = [&](int body, SurfacePoint point, double sign) {
    for (int& node : point.nodes) node += bodies.all()[body].first_node;
    sides_.push_back({sign * (frames_.back() * bodies.rotations()[body]), point, body, size() - 1});
  };
  for (const Contact& contact : contacts) {
    frames_.push_back(frame_around(contact.touch.normal));
    add_side(contact.first_body, contact.touch.first, 1);
    if (!contact.on_obstacle()) add_side(contact.second_body, contact.touch.second, -1);
    first_side_.push_back(static_cast<int>(sides_.size()));
  }
}

void ContactRows::gather(std::span<const Vec3> nodal, std::span<Vec3> relative) const {
  for_each_index(size(), 512, [&](int contact) { relative[contact] = gather(contact, nodal); });
}

void ContactRows::scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  std::ranges::fill(nodal, Vec3{});
  for (const Side& side : sides_) {
    const Vec3 impulse = transpose_times(side.to_contact, impulses[side.contact]);
    const SurfacePoint& point = side.point;
    for (int k = 0; k < point.count; ++k) nodal[point.nodes[k]] += point.weights[k] * impulse;
  }
}

}  // namespace cairn
