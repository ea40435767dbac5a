#pragma once

#include <span>

#include "body/body.hpp"

namespace cairn {

// A round surface that turns in place does not travel, so these leave out most of its spin.

/// A bound on how far the surface of an owned body is from where the nodal positions `before` had
/// it.
[[nodiscard]] double travel(const Body& body, std::span<const Vec3> positions,
                            std::span<const Vec3> before);

/// A box around the velocities at which the surface of an owned body travels.
[[nodiscard]] BoundingBox velocity_bounds(const Body& body, std::span<const Vec3> positions,
                                          std::span<const Vec3> velocities);

}  // namespace cairn
