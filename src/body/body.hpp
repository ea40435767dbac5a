#pragma once

#include <span>
#include <variant>
#include <vector>

#include "body/prototype.hpp"
#include "body/rigid_motion.hpp"
#include "geometry/shapes/posed_shape.hpp"

namespace cairn {

/// Which body it is, on any rank.
struct BodyIdentity {
  long long id = 0;
  int group = 0;
  int prototype = 0;     ///< an index into the PrototypeLibrary
  int contact_rank = 0;  ///< which has the contacts that it leads, and need not own it
};

/// How a body starts.
struct BodySeed {
  BodyIdentity identity{};
  Mat3 rotation = Mat3::identity();
  Vec3 centre{};
  Vec3 velocity{};
  Vec3 angular_velocity{};
};

/// A body that this rank owns, or the ghost of one that it may touch.
struct Body {
  BodyIdentity identity;
  const Prototype* prototype;
  int first_node;  ///< in every nodal array
  int batch;
  int member;  ///< its place in that batch
  PosedSolid posed;

  [[nodiscard]] const CollisionShape& collision_shape() const {
    return prototype->collision_shape();
  }
  [[nodiscard]] PosedShape view() const { return view_of(posed); }
  [[nodiscard]] ShapeKind shape_kind() const { return static_cast<ShapeKind>(posed.index()); }
  [[nodiscard]] BoundingBox bounds() const {
    return std::visit([](const auto& shape) -> BoundingBox { return shape.bounds(); }, posed);
  }

  /// This body's part of a nodal array. A ghost has only the nodes that contacts can act on.
  template <class Array>
  [[nodiscard]] auto all_of(Array&& nodal) const {
    return std::span(nodal).subspan(first_node, prototype->node_count());
  }
  template <class Array>
  [[nodiscard]] auto surface_of(Array&& nodal) const {
    return std::span(nodal).subspan(first_node, prototype->contact_node_count());
  }
};

struct Push {
  Vec3 impulse{};
  Vec3 angular_impulse{};  ///< about the centre of mass

  /// A free body takes it at once, and does not deform.
  void give_to(RigidMotion& motion, double mass) const {
    motion.velocity += impulse / mass;
    motion.angular_momentum += angular_impulse;
  }
};

/// What every kind of body has. Each array holds the owned bodies, and some then hold the ghosts.
struct BodyArrays {
  // Ghosts included:
  std::vector<Body> bodies;
  std::vector<Mat3> rotations;  ///< up to the last finite-element body
  std::vector<Vec3> positions;  ///< nodal

  // Owned bodies only:
  std::vector<RigidMotion> motions;
  /// Of BodyProperties::loads, over the last step, for the finite-element bodies, which come first.
  std::vector<std::vector<Resultant>> resultants;
  /// For the same bodies, the impulses that wait to be spread over their mass in the coming step.
  std::vector<Push> pushes;
  std::vector<Vec3> velocities;       ///< nodal
  std::vector<Vec3> free_velocities;  ///< nodal
  std::vector<Vec3> arcs;             ///< nodal, and empty in a model of round bodies
  std::vector<Vec3> shifts;           ///< nodal, and empty in a model of rigid bodies
  std::vector<double> surpluses;      ///< see body/surplus.hpp
};

}  // namespace cairn
