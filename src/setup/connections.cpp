#include "setup/connections.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/names.hpp"
#include "core/rotation.hpp"
#include "setup/starting_bodies.hpp"

namespace cairn {
namespace {

/// `frame` in the frame that `placing` takes to space.
RigidMap seen_from(const RigidMap& placing, const RigidMap& frame) {
  return {transposed(placing.rotation) * frame.rotation, placing.inverse_of(frame.shift)};
}

class Connector {
 public:
  Connector(const Model& model, std::span<const std::vector<BodyTemplate>> templates,
            std::span<const Obstacle> obstacles)
      : model_(model),
        templates_(templates),
        obstacles_(obstacles),
        first_ids_(first_ids(model, templates)) {
    for (int g = 0; g < std::ssize(model.groups); ++g) groups_[model.groups[g].name] = g;
  }

  [[nodiscard]] Connection connect(const Joint& joint, const Vec3& offset) {
    const bool is_link = has_two_points(joint.type);
    const Mat3 axes =
        joint.axis == Vec3{} ? Mat3::identity() : transposed(frame_around(normalized(joint.axis)));
    const RigidMap second{axes, (is_link ? joint.other_point : joint.point) + offset};
    Connection made{.type = joint.type,
                    .length = is_link ? norm(joint.other_point - joint.point) : 0,
                    .radius = joint.radius,
                    .collides = joint.collide,
                    .stiffness = joint.stiffness,
                    .damping = joint.damping,
                    .pretension = joint.pretension};
    made.anchors[0] = anchor(joint, 0, {axes, joint.point + offset}, {});
    made.anchors[1] = joint.groups.size() == 1 ? Anchor{.frame = second}
                                               : anchor(joint, 1, second, made.anchors[0]);
    return made;
  }

 private:
  [[nodiscard]] Anchor anchor(const Joint& joint, int side, const RigidMap& frame,
                              const Anchor& other) {
    const int g = groups_.at(joint.groups[side]);
    if (model_.groups[g].kinematics == Kinematics::obstacle) {
      // A group's obstacles move as one.
      const auto first = std::ranges::find(obstacles_, g, &Obstacle::group);
      return {-1, static_cast<int>(first - obstacles_.begin()), g,
              seen_from(first->frame(), frame)};
    }
    const StartingBodies& bodies =
        starts_.try_emplace(g, model_.groups[g], templates_[g]).first->second;
    if (other.group == g && bodies.count() == 1) {
      throw InputError(
          "Joints/" + joint.name + "/Groups",
          in_quotes(joint.groups[side]) + " has one body, which cannot be joined to itself",
          "Name it once to join it to the ground");
    }
    const long long number =
        bodies.nearest(frame.shift, other.group == g ? other.body - first_ids_[g] : -1);
    const BodySeed seed = bodies.seed(number);
    return {first_ids_[g] + number, -1, g, seen_from({seed.rotation, seed.centre}, frame)};
  }

  const Model& model_;
  std::span<const std::vector<BodyTemplate>> templates_;
  std::span<const Obstacle> obstacles_;
  std::vector<long long> first_ids_;
  std::map<std::string, int> groups_;
  std::map<int, StartingBodies> starts_;
};

}  // namespace

std::vector<Connection> connections_of(const Model& model,
                                       std::span<const std::vector<BodyTemplate>> templates,
                                       std::span<const Obstacle> obstacles) {
  Connector connector(model, templates, obstacles);
  std::vector<Connection> connections;
  for (const Joint& joint : model.joints) {
    for (long long copy = 0; copy < joint.array.size(); ++copy) {
      connections.push_back(connector.connect(joint, joint.array.offset(copy)));
    }
  }
  return connections;
}

}  // namespace cairn
