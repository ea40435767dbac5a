#pragma once

#include <array>

#include "constraint/search/neighbour_lists.hpp"

namespace cairn {

/// The search has missed an overlap that is this many times deeper than it says.
inline constexpr double missed_overlap_ratio = 2;

/// An overlap counts from this share of a body's thickness. Where bodies deform it may be a little
/// deeper between two half steps than at either.
[[nodiscard]] inline double notable_overlap(const Bodies& bodies) {
  return bodies.kinds().deform() ? 0.008 : 0.01;
}

[[nodiscard]] bool is_second_thinner(const Bodies& bodies, const ContactPartners& pair);
/// Of the pair's thinner body.
[[nodiscard]] double thickness_of(const Bodies& bodies, const ContactPartners& pair);

/// How deeply a pair's shapes overlap, by a measure that shares nothing with the search, if that is
/// notable and is not what the search found, and otherwise zero. `offset` is the most that does not
/// count as overlap.
[[nodiscard]] double unseen_overlap(const Bodies& bodies, const NearPair& pair,
                                    const std::array<IndexedShape, 2>& shapes, double offset);

}  // namespace cairn
