#include "constraint/contact_set.hpp"

#include <algorithm>

#include "core/chunks.hpp"
#include "core/release.hpp"
#include "solver/friction_law.hpp"

namespace cairn {

void ContactSet::keep(const Selection& kept) {
  if (kept.size() == size()) return;
  // The contacts are half of the bytes to move.
  for_each_index(2, size() < min_threaded_contacts ? 3 : 2, [&](int half) {
    if (half == 0) return kept.keep_in(contacts);
    // The binding fails to compile if an array is left out.
    auto& [a, b, c, d, e, f, g, h, i, j, k, l] = static_cast<ContactArrays&>(*this);
    kept.keep_in(a, b, c, d, e, f, g, h, i, j, k, l);
    rows.keep(kept);
  });
}

void ContactSet::clear() {
  contacts.clear();
  static_cast<ContactArrays&>(*this) = {};
}

void ContactSet::release_scratch() {
  release(last_velocities, arcs, admissible_closures);
  rows.release_parts();
}

void ContactSet::relative_velocities(const NodalField& velocities,
                                     std::vector<Vec3>& relative) const {
  relative.resize(contacts.size());
  rows.gather(velocities.values(), relative);
  for (int c = 0; c < size() && contacts[c].on_obstacle(); ++c) {
    const Obstacle& obstacle = world.obstacles[contacts[c].obstacle()];
    relative[c] -= rows.frame(c) * (obstacle.velocity_at(contacts[c].geometry.point) +
                                    obstacle.belt_velocity(contacts[c].geometry.normal));
  }
}

SpringEnergies spring_energies(const ContactSet& set, std::span<const Vec3> impulses) {
  if (!set.laws.greatest().has_springs()) return {};
  SpringEnergies twice;
  for (int c = 0; c < set.size(); ++c) {
    if (impulses[c] == Vec3{} && !set.springs.empty() && set.springs[c].hertz_factor > 0) continue;
    const Spring spring = set.spring_of(c);
    const double stretch =
        set.bonded[c] != 0 ? set.elastic_gap(c) : std::min(set.elastic_gap(c), 0.0);
    const double shear = tangential_norm(impulses[c]) / set.step.length;
    twice.normal +=
        spring.hertz_factor > 0 ? 2 * spring.energy : spring.stiffness * stretch * stretch;
    if (spring.shear_stiffness > 0) twice.shear += shear * shear / spring.shear_stiffness;
  }
  return {twice.normal / 2, twice.shear / 2};
}

}  // namespace cairn
