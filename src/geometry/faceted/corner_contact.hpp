#pragma once

#include <optional>

#include "geometry/faceted/feature_contact.hpp"

namespace cairn {

// Two sharp features may be closest where no node is over a face and no ridges cross: a node by a
// ridge or by another node, as at the ends of two parallel ridges. Their contact has its normal
// along the shortest line between them.
//
// That line would also stop a block that slides, or flies low, towards the edge of the next tile of
// a floor. So there is no such contact where a face at the node lies against a face at the ridge,
// nor where the node is flush with one of the ridge's faces.

/// Whether a node of `first` and a ridge of `second` are turned so that they may soon touch.
[[nodiscard]] bool may_meet(const Surface& first, int node, const Surface& second, int ridge);

/// A node of `first` beside a ridge of `second`, or beyond one of its ends.
[[nodiscard]] std::optional<FeatureContact> node_by_ridge(const Surface& first, int node,
                                                          const Surface& second, int ridge,
                                                          const ContactLimits& limits);

}  // namespace cairn
