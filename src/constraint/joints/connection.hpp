#pragma once

#include <array>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "constraint/settings.hpp"
#include "core/rigid_map.hpp"

namespace cairn {

/// One end of a joint: on a body, on an obstacle, or with neither on the ground.
struct Anchor {
  long long body = -1;  ///< an id
  int obstacle = -1;    ///< an index
  int group = -1;
  /// In the frame of the prototype, the obstacle or space. The joint's axis is its z.
  RigidMap frame{};
};

/// One joint between two anchors, of which at least one is on a body.
struct Connection {
  JointType type = JointType::ball;
  std::array<Anchor, 2> anchors{};
  double length = 0;      ///< of a link, a spring or a cable, at the start
  double radius = 0;      ///< of the patch on finite elements
  bool collides = false;  ///< whether its two sides still touch each other

  // See Joint:
  double stiffness = 0;
  double damping = 0;
  double pretension = 0;
};

/// What the search for contacts has to know of the joints.
class JoinedPairs {
 public:
  /// The lower id and the higher, or an id and −1 − an obstacle's group.
  using Key = std::pair<long long, long long>;

  JoinedPairs() = default;
  explicit JoinedPairs(std::span<const Connection> connections) {
    for (const Connection& connection : connections) {
      const auto& [first, second] = connection.anchors;
      if (first.group < 0 || second.group < 0) continue;
      const auto name = [](const Anchor& end) { return end.body >= 0 ? end.body : -1 - end.group; };
      const Key key = key_of(name(first), name(second));
      if (key.second >= 0) of_bodies_.insert(key);
      if (!connection.collides) passing_.insert(key);
    }
  }

  [[nodiscard]] static Key key_of(long long a, long long b) {
    return b < 0 || (a >= 0 && a < b) ? Key(a, b) : Key(b, a);
  }

  [[nodiscard]] const std::set<Key>& of_bodies() const { return of_bodies_; }
  [[nodiscard]] bool pass_through(const Key& key) const { return passing_.contains(key); }

 private:
  std::set<Key> of_bodies_;
  std::set<Key> passing_;
};

}  // namespace cairn
