#pragma once

#include <span>
#include <vector>

#include "constraint/joints/connection.hpp"
#include "constraint/settings.hpp"
#include "constraint/world.hpp"
#include "geometry/shape_contact.hpp"

namespace cairn {

/// A pair that may touch soon.
struct NearPair : ContactPartners {
  PairMemory memory{};
  double overlap = 0;  ///< the deepest that the last search found, or zero
};

/// Where the search between two ellipsoids starts.
struct PairAxis {
  PairKey pair{};
  Vec3 axis{};
};

/// How things stood when the lists were built. The lists follow from it.
struct Listing {
  std::vector<Vec3> positions;   ///< of the owned nodes
  std::vector<RigidMap> frames;  ///< of the obstacles
  double reach = -1;             ///< negative if there are no lists
  double overlap = 0;
};

/// This rank's pairs, and their near features. The lists are kept until something leaves its skin.
class NeighbourLists {
 public:
  NeighbourLists(const World& world, const JoinedPairs& joined, ContactMethod method)
      : world_(world), joined_(joined), method_(method) {}

  /// Brings the shapes, the ghosts and the lists up to date, and returns the most that any gap
  /// can close in the coming step, or `min_reach`. No overlap may be deeper than `overlap`.
  /// Collective.
  double update(const Vec3& gravity, double time_step, double overlap, double min_reach = 0);

  /// The greatest relative speed in the model, if the owned nodes had these velocities, and the
  /// least skin. Collective.
  [[nodiscard]] std::pair<double, double> spread_of(std::span<const Vec3> velocities) const;

  /// Makes update() return enough more that contacts are found while this far apart.
  void extend_reach(double distance) { extra_reach_ = std::max(extra_reach_, distance); }

  /// For a model of many rigid spheres. Once the fastest would make contacts of many open pairs,
  /// two spheres are a pair only if their own speeds could close their gap, or if that is narrow.
  void allow_own_reach() { may_use_own_reach_ = true; }

  /// Makes the next update rebuild the lists, as it must after bodies were added on any rank.
  void expire() { listed_.reach = -1; }

  /// Builds the lists for the shapes and the obstacles where they are. `axes` are in the order of
  /// their keys. Collective.
  void rebuild(double reach, double overlap, std::span<const PairAxis> axes);
  [[nodiscard]] std::vector<PairAxis> axes() const;
  [[nodiscard]] const Listing& listing() const { return listed_; }

  /// In the order of their keys.
  [[nodiscard]] std::span<NearPair> pairs() { return pairs_; }
  [[nodiscard]] std::span<const NearPair> pairs() const { return pairs_; }
  /// The joined pairs of bodies that are this rank's. It holds both bodies, however far apart.
  [[nodiscard]] const std::set<JoinedPairs::Key>& own_joined() const { return own_joined_; }

 private:
  struct Survey {
    double spread = 0;   ///< the greatest relative speed
    double overrun = 0;  ///< the most that anything has moved beyond its skin
    double min_skin = 0;
  };

  [[nodiscard]] Survey survey(std::span<const Vec3> nodal_velocities) const;
  /// Collective.
  [[nodiscard]] std::vector<BodyPair> find_body_pairs();
  /// Widens the box of one body of each joined pair, to reach the other. Collective.
  void span_joints(std::span<BoundingBox> boxes) const;
  void add_obstacle_pairs(std::vector<NearPair>& pairs) const;
  void list_features(double overlap);
  [[nodiscard]] double padding(const Body& body) const;

  const World& world_;
  const JoinedPairs& joined_;
  ContactMethod method_;
  double extra_reach_ = 0;
  bool may_use_own_reach_ = false;
  std::vector<double> own_paddings_;  ///< of the owned bodies, during such a rebuild
  std::vector<NearPair> pairs_;
  std::set<JoinedPairs::Key> own_joined_;
  Listing listed_;
};

}  // namespace cairn
