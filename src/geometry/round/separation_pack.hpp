#pragma once

#include <span>

#include "geometry/round/separation.hpp"
#include "geometry/shapes/ellipsoid.hpp"

namespace cairn {

/// Two ellipsoids, and the arguments of widest_separation().
struct SeparationQuery {
  const Ellipsoid* first = nullptr;
  const Ellipsoid* second = nullptr;
  Vec3 start{};
  double reach = 0;
};

/// widest_separation() for many pairs, a vector register of them at a time. No answer depends on
/// the other pairs.
void widest_separations(std::span<const SeparationQuery> queries, std::span<Separation> answers);

}  // namespace cairn
