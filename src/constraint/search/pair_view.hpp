#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "body/obstacles/obstacle.hpp"
#include "constraint/contact.hpp"
#include "core/threads.hpp"
#include "geometry/shape_contact.hpp"

namespace cairn {

[[nodiscard]] Ellipsoid seen_from(const RigidMap& frame, const Ellipsoid& ellipsoid);

/// How far the first is from its image that is nearest to the second.
[[nodiscard]] Vec3 periods_between(const Body& first, const Body& second, const PeriodicCell& cell);

/// The two shapes of a pair, in one frame: that of an obstacle with bounds, and otherwise space.
/// Across a periodic boundary, the first is its image beside the second.
/// It keeps scratch memory, so use one for each thread.
class PairView {
 public:
  PairView() = default;
  PairView(const PairView&) = delete;
  PairView& operator=(const PairView&) = delete;
  ~PairView() = default;

  void look_at(const ContactPartners& pair, const Bodies& bodies,
               std::span<const Obstacle> obstacles);

  /// The pairs of the two shapes' parts. It is zero without a clump.
  [[nodiscard]] int part_count() const {
    if (parts_[0].empty() && parts_[1].empty()) return 0;
    return static_cast<int>(std::max<std::size_t>(parts_[0].size(), 1) *
                            std::max<std::size_t>(parts_[1].size(), 1));
  }
  /// Calls visit(number) while it looks at each of those, or once for the whole shapes.
  template <class Visit>
  void for_each_part(const Visit& visit) {
    const int count = part_count();
    if (count == 0) visit(0);
    for (int part = 0; part < count; ++part) {
      look_at_part(part);
      visit(part);
    }
  }

  [[nodiscard]] const PosedShape& first() const { return first_; }
  [[nodiscard]] const PosedShape& second() const { return second_; }
  /// The lesser of the two shapes', where a plane has none.
  [[nodiscard]] double flush_tolerance() const { return flush_tolerance_; }
  [[nodiscard]] double feature_size() const { return feature_size_; }

  /// The shapes with their trees. `trees` has the trees of the bodies that touch other bodies.
  [[nodiscard]] std::array<IndexedShape, 2> indexed(
      std::span<const std::optional<SurfaceIndex>> trees);

  /// A contact point in space, with its point and normal in the shapes' frame.
  [[nodiscard]] ContactPoint in_frame(ContactPoint geometry) const;
  [[nodiscard]] Vec3 in_frame(const Vec3& point) const {
    return frame_ ? frame_->inverse_of(point) : point;
  }

  /// Brings a contact point of the two shapes into space, and on to the bodies' nodes.
  void set_contact(const ContactPoint& geometry, std::span<const Vec3> positions,
                   Contact& contact) const;

 private:
  void bring_into_frame(const Body& body, const RigidMap& frame);
  void pose_parts(const Body& body, std::span<const Vec3> positions, int side);
  void look_at_part(int part);

  ContactPartners pair_;
  const Body* first_body_ = nullptr;
  const Body* second_body_ = nullptr;
  const ObstacleShape* obstacle_ = nullptr;
  std::optional<RigidMap> frame_;  ///< which takes the first shape to its place
  PosedShape first_;
  PosedShape second_;
  double flush_tolerance_ = 0;
  double feature_size_ = 0;

  // What the shapes may view:
  Plane plane_;
  Ellipsoid ellipsoid_;
  std::array<std::vector<Ellipsoid>, 2> parts_;
  std::vector<Vec3> nodes_;
  std::vector<Vec3> next_nodes_;
  std::optional<Surface> surface_;
  std::optional<SurfaceIndex> tree_;
};

/// The trees of the faceted bodies that are in a chosen pair of bodies, by the bodies' indices.
template <class Pairs, class IsChosen>
[[nodiscard]] std::vector<std::optional<SurfaceIndex>> body_trees(const Pairs& pairs,
                                                                  std::span<const Body> bodies,
                                                                  const IsChosen& is_chosen) {
  if (std::ranges::all_of(bodies,
                          [](const Body& body) { return body.shape_kind() != ShapeKind::surface; }))
    return {};
  std::vector<std::optional<SurfaceIndex>> trees(bodies.size());
  std::vector<char> needs_tree(bodies.size());
  for (const auto& pair : pairs) {
    if (!pair.on_obstacle() && is_chosen(pair))
      needs_tree[pair.first_body] = needs_tree[pair.second_body] = 1;
  }
  for_each_uneven(std::ssize(bodies), 16, [&](int b) {
    const auto* surface = std::get_if<Surface>(&bodies[b].posed);
    if (surface != nullptr && needs_tree[b] != 0) trees[b].emplace(*surface);
  });
  return trees;
}

template <class Pairs>
[[nodiscard]] std::vector<std::optional<SurfaceIndex>> body_trees(const Pairs& pairs,
                                                                  std::span<const Body> bodies) {
  return body_trees(pairs, bodies, [](const ContactPartners& /*pair*/) { return true; });
}

}  // namespace cairn
