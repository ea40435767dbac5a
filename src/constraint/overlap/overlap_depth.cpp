#include "constraint/overlap/overlap_depth.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// It is the corners of bodies that deform which whip far enough to matter.
bool may_overshoot(const ContactSet& set) {
  return set.world.bodies.kinds().deform() && set.world.bodies.kinds().has_facets;
}

/// A mode that is too fast for the step overshoots at the half step, where the body never is. So an
/// overlap then counts only as far as the step began with it.
double overlap_of(const ContactSet& set, int contact) {
  const bool may_ring = may_overshoot(set) && !set.last_velocities.empty();
  return -set.counted_gap(contact) +
         (may_ring ? set.step.length / 2 * std::min(set.last_velocities[contact][2], 0.0) : 0);
}

}  // namespace

void for_each_overlap(const ContactSet& set, std::span<const NearPair> pairs,
                      const std::function<void(const NearPair&, double)>& visit) {
  int c = 0;
  for (const NearPair& pair : pairs) {
    double searched = 0;
    double counted = 0;
    bool has_offsets = false;
    for (; c < set.size() && set[c].pair == pair.pair; ++c) {
      searched = std::max(searched, -set[c].geometry.gap);
      counted = std::max(counted, overlap_of(set, c));
      has_offsets = set.offset_of(c).is_set;
    }
    // The search also counts the points that it dropped as duplicates, and without their slack.
    const double depth = counted + (has_offsets ? 0 : pair.overlap - searched);
    if (depth > 0) visit(pair, depth);
  }
}

double deepest_overlap(const ContactSet& set, const ContactSearch& search) {
  const double searched = search.deepest_overlap();
  if (!set.has_offsets && !may_overshoot(set)) return searched;
  // What is about flush is not worth a pass over the contacts.
  const bool is_slight = searched < set.world.bodies.min_thickness() / 4000 && set.size() > 0;
  if (!set.has_offsets && is_slight) return set.world.ranks.max(searched);
  double deepest = 0;
  for_each_overlap(set, search.lists().pairs(), [&](const NearPair& /*pair*/, double depth) {
    deepest = std::max(deepest, depth);
  });
  return set.world.ranks.max(deepest);
}

}  // namespace cairn
