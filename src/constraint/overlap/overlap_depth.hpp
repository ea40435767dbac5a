#pragma once

#include <functional>
#include <span>

#include "constraint/contact_set.hpp"
#include "constraint/search/contact_search.hpp"

namespace cairn {

/// Calls visit(pair, depth) for each of this rank's `pairs` that overlaps, with the depth less any
/// offset.
void for_each_overlap(const ContactSet& set, std::span<const NearPair> pairs,
                      const std::function<void(const NearPair&, double)>& visit);

/// The greatest of those depths on any rank. Collective.
[[nodiscard]] double deepest_overlap(const ContactSet& set, const ContactSearch& search);

}  // namespace cairn
