#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "geometry/faceted/feature_contact.hpp"
#include "geometry/faceted/near_features.hpp"

namespace cairn {

/// Two ridges whose lines come closest within both.
struct Crossing {
  FeaturePair ridges{};
  Vec3 across{};                      ///< the cross product of their edges
  std::array<double, 2> fractions{};  ///< of each edge, at the closest points
};

/// Replaces `crossings` by those among `pairs`. It leaves out any that are flush with a corner, as
/// most are where blocks stand in line.
void find_crossings(const Surface& first, const Surface& second, std::span<const FeaturePair> pairs,
                    const ContactLimits& limits, std::vector<Crossing>& crossings);

/// The contact at a crossing, if it passes the remaining tests.
[[nodiscard]] std::optional<FeatureContact> ridge_on_ridge(const Surface& first,
                                                           const Surface& second,
                                                           const Crossing& crossing,
                                                           const ContactLimits& limits);

}  // namespace cairn
