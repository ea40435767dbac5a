#pragma once

#include <array>
#include <variant>
#include <vector>

#include "geometry/shape_contact.hpp"

namespace cairn {

/// All that depends on the kinds of a pair's two shapes.
struct ShapePairRule {
  /// Its narrow phase; see ShapeContact::find().
  double (ShapeContact::*find)(const PosedShape& first, const PosedShape& second,
                               PairMemory& memory, const ShapeContact::Scale& scale,
                               std::vector<ContactPoint>& contacts) = nullptr;
  /// See PairMemory::list_near(). It is null for a pair whose narrow phase needs no lists.
  void (PairMemory::*list)(const IndexedShape& first, const IndexedShape& second, double distance,
                           bool mortar) = nullptr;

  bool has_one_point = false;
  /// Whether the normal turns as the shapes pass each other, even if they do not turn.
  bool normal_turns = false;
  /// Whether the first shape can tip from some of its contacts on to others.
  bool may_rock = false;
  /// Whether a contact can lie behind the tangent plane of a nearer one with another partner.
  bool may_hide = false;
};

/// By the kind of the first shape, which is never a plane, and then of the second.
///
/// A new kind of shape is a row and a column here. For a clump, each pair of parts is
/// looked up.
inline constexpr auto shape_pair_rules = [] {
  using Row = std::array<ShapePairRule, std::variant_size_v<PosedShape>>;
  const Row ellipsoid{{
      {.find = &ShapeContact::ellipsoid_on_ellipsoid,
       .has_one_point = true,
       .normal_turns = true,
       .may_hide = true},
      {.find = &ShapeContact::ellipsoid_on_surface,
       .list = &PairMemory::list_faces,
       .may_hide = true},
      {.find = &ShapeContact::ellipsoid_on_plane, .has_one_point = true, .may_hide = true},
  }};
  const Row surface{{
      {.find = &ShapeContact::surface_on_ellipsoid,
       .list = &PairMemory::list_own_faces,
       .may_rock = true},
      {.find = &ShapeContact::surface_on_surface,
       .list = &PairMemory::list_features,
       .may_rock = true},
      {.find = &ShapeContact::surface_on_plane, .may_rock = true},
  }};
  return std::array<Row, std::variant_size_v<PosedSolid>>{ellipsoid, surface};
}();

[[nodiscard]] inline const ShapePairRule& shape_pair_rule(ShapeKind first, ShapeKind second) {
  return shape_pair_rules[static_cast<int>(first)][static_cast<int>(second)];
}

}  // namespace cairn
