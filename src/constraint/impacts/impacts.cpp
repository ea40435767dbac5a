#include "constraint/impacts/impacts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "constraint/impacts/rebound.hpp"
#include "constraint/impacts/rocking.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

template <class Array>
auto run_of(const Array& all, int begin, int end) {
  return std::span(all).subspan(begin, end - begin);
}

/// None in a model without facets.
std::vector<Rocking::Past> rocking_pasts(const ContactSet& set,
                                         std::span<const Vec3> last_impulses) {
  std::vector<Rocking::Past> pasts(set.world.bodies.kinds().has_facets ? set.contacts.size() : 0);
  for_each_index(std::ssize(pasts), min_threaded_contacts, [&](int c) {
    const auto& [last, before, oldest] = set.histories[c].impulses;
    Vec3 load = last == Vec3{} && before == Vec3{}
                    ? Vec3{}
                    : 0.5 * (last_impulses[c] + set.rows.frame(c) * before);
    // The normal may have turned since, which must not give the load more friction than there is.
    const double limit = set.law_of(c).friction * std::max(load[2], 0.0);
    if (const double shear = std::hypot(load[0], load[1]); shear > limit)
      load = {limit / shear * load[0], limit / shear * load[1], load[2]};
    pasts[c] = {load, dot(last - oldest, set[c].geometry.normal), set.elastic_gap(c),
                set.last_velocities[c][2]};
  });
  return pasts;
}

/// Each with the first contact of its pair.
std::vector<std::pair<int, Rocking>> find_rockings(const ContactSet& set,
                                                   std::span<const Rocking::Past> pasts) {
  std::vector<std::pair<int, Rocking>> rockings;
  if (pasts.empty()) return rockings;
  for_each_pair(set.contacts, [&](int begin, int end) {
    const ContactLaw& law = set.law_of(begin);
    if (end - begin < 2 || law.indents() ||
        std::ranges::count(run_of(set.bonded, begin, end), 1) > 0 ||
        !set.world.shape_rule_of(set[begin]).may_rock)
      return;
    if (const auto rocking =
            Rocking::of(run_of(set.contacts, begin, end), run_of(pasts, begin, end),
                        set.world.bodies, law.friction, set.step.length)) {
      rockings.emplace_back(begin, *rocking);
    }
  });
  return rockings;
}

/// `gain` is the change of the contact's velocity in the step, if nothing strikes it.
void add_rebound(const ConstraintProblem& problem, int contact, double gain, bool rests,
                 ContactSet& set) {
  const double h = set.step.length;
  const Contact& own = set[contact];
  // The second step of a rocking impact finishes what the first began.
  if (set.bonded[contact] != 0 || (rests && problem.guess[contact][2] > 0)) return;
  const double gap = set.counted_gap(contact);
  const double last = set.last_velocities[contact][2];
  const double parting =
      rests ? last + gain + set.arc_of(contact) : problem.free_velocity[contact][2];
  double& closure = set.admissible_closures[contact];
  if (std::max(closure, 0.0) + h * parting >= 0) {
    // Another impact may still close it. To stop it at its gap would lose the rebound, and with it
    // most of the energy of a gas of grains. So a round body may overlap another, or a plane, for
    // one step, and rebound in the next.
    const bool is_bounded_obstacle =
        own.on_obstacle() && set.world.obstacles[own.obstacle()].shape() != nullptr;
    if (gap > set.flush_tolerance_of(contact) && set.world.shape_rule_of(own).has_one_point &&
        !is_bounded_obstacle) {
      closure += own.geometry.size;
    }
    return;
  }
  const double gravity = norm(set.step.gravity);
  const Approach approach{gap, last, std::clamp(gain / h, -gravity, 0.0)};
  // A slower rebound would be over within two steps, so the body stays and comes to rest.
  if (const auto velocity =
          rebound_velocity(approach, set.law_of(contact).restitution, h, h * gravity)) {
    // B holds the mean velocities along the arcs, where Newton's law takes the tangents.
    closure = -h * (*velocity + set.arc_of(contact));
  }
}

}  // namespace

void add_impacts(ContactSet& set, ConstraintProblem& problem) {
  const Communicator& ranks = set.world.ranks;
  const std::vector<Rocking::Past> pasts = rocking_pasts(set, problem.guess);
  std::vector<std::pair<int, Rocking>> rockings = find_rockings(set, pasts);
  const bool may_rock = set.world.bodies.kinds().has_facets && ranks.any(!rockings.empty());
  if (!may_rock && set.laws.greatest().restitution == 0) return;

  // Last step's impulses tell a partner that is held up from one that falls too.
  std::vector<Vec3> held(set.contacts.size());
  problem.delassus.multiply(problem.guess, held);
  const auto gain = [&](int c) {
    return problem.free_velocity[c][2] - set.arc_of(c) + held[c][2] - set.last_velocities[c][2];
  };
  auto confirmed = rockings.begin();
  for (auto& [begin, rocking] : rockings) {
    if (rocking.confirm(gain(begin + rocking.landing()))) *confirmed++ = {begin, rocking};
  }
  rockings.erase(confirmed, rockings.end());
  problem.has_preloads = may_rock && ranks.any(!rockings.empty());
  problem.preloads.resize(problem.has_preloads ? set.contacts.size() : 0);
  auto rocking = rockings.begin();
  for_each_pair(set.contacts, [&](int begin, int end) {
    const double restitution = set.law_of(begin).restitution;
    if (rocking != rockings.end() && rocking->first == begin) {
      for (int c = begin; c < end; ++c)
        problem.preloads[c] = rocking->second.preload(pasts[c], restitution);
      ++rocking;
    } else if (restitution > 0) {
      const bool rests =
          !pasts.empty() && std::ranges::any_of(run_of(set.histories, begin, end), [](auto& past) {
            return past.impulses[0] != Vec3{} && past.impulses[1] != Vec3{};
          });
      for (int c = begin; c < end; ++c) add_rebound(problem, c, gain(c), rests, set);
    }
  });
}

}  // namespace cairn
