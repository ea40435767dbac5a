#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// The count of terms that share_points() appends to the side of a finite-element body.
inline constexpr int lever_terms = 4;

/// Makes the second side of each of a pair's contacts act at the first side's point.
///
/// Where an overlap is left standing, the two points are apart, and friction at them is a couple
/// that nothing balances. However slight, in a long step it would spin a free assembly. A point off
/// the surface of a finite-element body gets small weights on four nodes that span that body.
/// `terms` keeps the weights.
void share_points(std::span<Contact> pair, const Bodies& bodies, std::vector<NodeWeight>& terms);

}  // namespace cairn
