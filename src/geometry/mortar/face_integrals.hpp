#pragma once

#include <array>
#include <span>

#include "geometry/mortar/conformity.hpp"
#include "geometry/mortar/flat_face.hpp"

namespace cairn {

/// For each corner j of a face of the first surface, ∫ Φⱼ Nₖ over the nodes k of some face.
using CornerIntegrals = std::array<FlatFace::NodeValues, 4>;

/// Where a face of the second surface, or a plane, covers a face of the first.
struct Segment {
  ConvexPolygon polygon{};
  ElementFace face{};  ///< of the second surface
  FlatFace flat{};     ///< it has no sides for a plane
  Vec3 normal{};       ///< out of the second surface
  Conformity conformity{};
  /// Whether either face is curved. Each point then meets the second along its true normal.
  bool is_curved = false;
  CornerIntegrals integrals{};
  std::array<Vec3, 4> normals{};  ///< ∫ Φⱼ n, only if it is curved
};

/// Integrates the multipliers Φⱼ of a face over its segments. It sets the segments' integrals, and
/// returns the face's own.
///
/// Each corner has a multiplier, also on a quadratic face. With the linear shape functions Lⱼ, the
/// standard one is Lⱼ itself, which acts at its centroid. The dual one, with ∫ Φⱼ Lₖ = δⱼₖ ∫ Lⱼ
/// over the covered part, acts at the corner (Wohlmuth, "A mortar finite element method using dual
/// spaces for the Lagrange multiplier"). Dual rows are sparse and well conditioned, but a corner
/// that overhangs would be held up by nothing. So Φ is the mixture of the two that acts on the rim
/// of the covered part. Any mixture sums to one, and so passes the patch test.
[[nodiscard]] CornerIntegrals integrate_multipliers(const ElementFace& face, const FlatFace& flat,
                                                    std::span<Segment> segments,
                                                    std::span<const Vec3> first_positions,
                                                    std::span<const Vec3> second_positions);

}  // namespace cairn
