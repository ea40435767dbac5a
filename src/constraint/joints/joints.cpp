#include "constraint/joints/joints.hpp"

#include <algorithm>
#include <utility>

namespace cairn {
namespace {

/// Of a body's size. What is left is taken up in the next step.
constexpr double negligible_opening = 1e-5;

/// Of the coordinates. The default tolerance leaves 1e-4 of this, which is still above round-off.
constexpr double min_travel = 1e-10;

/// The joints may have done this share of twice their bodies' kinetic energy as work. A step that
/// adds less than the second share of that is let pass.
constexpr double tolerated_work = 1e-3;
constexpr double negligible_work = 1e-3;

}  // namespace

void Joints::assign(std::vector<Connection> connections) {
  connections_ = std::move(connections);
  pairs_ = JoinedPairs(connections_);
  patches_.resize(connections_.size());
  records_.resize(connections_.size());
  for (auto record = records_.begin(); const Connection& connection : connections_) {
    const bool is_cable = connection.type == JointType::cable;
    const double pull = is_cable ? std::max(connection.pretension, 0.0) : connection.pretension;
    record++->energy = pull != 0 ? pull * pull / (2 * connection.stiffness) : 0;
    has_cables_ = has_cables_ || is_cable;
    for (const Anchor& anchor : connection.anchors) {
      if (anchor.body >= 0) indices_[anchor.body] = -1;
    }
  }
}

bool Joints::is_own(const Connection& connection,
                    const std::set<JoinedPairs::Key>& own_pairs) const {
  const auto [low, high] = std::minmax(connection.anchors[0].body, connection.anchors[1].body);
  if (low >= 0) return own_pairs.contains({low, high});
  const int body = indices_.at(high);
  return body >= 0 && world_.bodies.all()[body].identity.contact_rank == world_.ranks.rank();
}

PosedAnchor Joints::pose_anchor(int joint, int side) {
  const Anchor& anchor = connections_[joint].anchors[side];
  if (anchor.body < 0) return {anchor, world_.obstacles};
  const int index = indices_.at(anchor.body);
  const Body& body = world_.bodies.all()[index];
  if (body.prototype->is_affine()) return {anchor, world_.bodies, index, nullptr};
  Patch& patch = patches_[joint][side];
  if (patch.nodes().empty())
    patch = {body.collision_shape(), anchor.frame.shift, connections_[joint].radius};
  return {anchor, world_.bodies, index, &patch};
}

void Joints::pose(const std::set<JoinedPairs::Key>& own_pairs, const Pace& pace,
                  std::span<char> used) {
  own_.clear();
  if (!any()) return;
  for (auto& entry : indices_) entry.second = -1;
  for (int b = 0; b < std::ssize(world_.bodies.all()); ++b) {
    const auto joined = indices_.find(world_.bodies.all()[b].identity.id);
    if (joined != indices_.end()) joined->second = b;
  }
  for (int j = 0; j < std::ssize(connections_); ++j) {
    if (!is_own(connections_[j], own_pairs)) continue;
    const PosedJoint joint(connections_[j], {pose_anchor(j, 0), pose_anchor(j, 1)}, world_.bodies,
                           pace, records_[j]);
    joint.flag_nodes(used);
    own_.emplace_back(j, joint);
  }
}

double Joints::add_rows(double h, const ExtraRows& rows) {
  if (!any()) return 0;
  const Bodies& bodies = world_.bodies;
  const NodalField last(world_, bodies.velocities());
  for (auto& [index, joint] : own_) joint.take_last_velocities(last.values());
  if (bodies.kinds().has_facets) {
    const NodalField arcs(world_, bodies.arcs());
    for (auto& [index, joint] : own_) joint.take_arcs(arcs.values());
  }
  const NodalField free(world_, bodies.free_velocities());
  double extent = 0;
  for (auto& [index, joint] : own_) {
    joint.take_free_velocities(free.values());
    joint.add_rows(records_[index], rows);
    extent = std::max(extent, joint.extent());
  }
  return min_travel * extent / h;
}

bool Joints::relinearise(std::span<const Vec3> changes, std::span<Vec3> free_velocity) {
  double opening = 0;
  for (auto& [index, joint] : own_)
    opening = std::max(opening, joint.relinearise(changes, free_velocity));
  return world_.ranks.max(opening) > negligible_opening;
}

bool Joints::revise(std::span<const Vec3> impulses, std::span<const Vec3> responses, bool changes) {
  bool has_wrong = false;
  for (auto& [index, joint] : own_) {
    if (!joint.is_wrong_cable(impulses, responses)) continue;
    has_wrong = true;
    if (changes) joint.switch_cable();
  }
  return has_wrong;
}

double Joints::stored_energy() const {
  double sum = 0;
  for (const JointRecord& record : records_) sum += record.energy;
  return sum;
}

void Joints::rescale_impulses(double ratio) {
  for (JointRecord& record : records_) {
    record.impulse = ratio * record.impulse;
    record.angular_impulse = ratio * record.angular_impulse;
  }
}

/// To close an opening against a stiff body puts energy into it, and its ringing then opens the
/// joint again. In resolved motion a joint's work sums to nothing, so it is only that sum which is
/// bounded.
bool Joints::forbid_gains(std::span<const Vec3> impulses, std::span<Vec3> free_velocity) {
  if (!any() || !world_.bodies.kinds().deform()) return false;
  std::array<double, 2> sums{};  // this step's work, and what is tolerated
  for (const auto& [index, joint] : own_) {
    sums[0] += joint.work(impulses, free_velocity);
    sums[1] += tolerated_work * joint.work_scale(impulses, free_velocity);
  }
  for (const auto& [id, b] : indices_) {
    if (b < 0 || b >= std::ssize(world_.bodies.owned())) continue;
    const Body& body = world_.bodies.owned()[b];
    const RigidMotion& motion = world_.bodies.motions()[b];
    sums[1] += tolerated_work *
               (body.prototype->inertia().mass * squared_norm(motion.velocity) +
                dot(motion.angular_momentum, world_.bodies.batch_of(b).spin(body.member)));
  }
  world_.ranks.sum_each(sums);
  double total = sums[0];
  for (const JointRecord& record : records_) total += record.work;
  if (sums[0] <= negligible_work * sums[1] || total <= sums[1]) return false;
  for (auto& [index, joint] : own_) {
    if (joint.work(impulses, free_velocity) > 0) joint.act_on_mean(free_velocity);
  }
  return true;
}

bool Joints::will_open() const {
  return std::ranges::any_of(own_, [](const auto& own) { return own.second.will_open(); });
}

void Joints::aim_separation(std::span<Vec3> free_velocity) const {
  for (const auto& [index, joint] : own_) joint.aim_separation(free_velocity);
}

void Joints::record(std::span<const Vec3> impulses, std::span<const Vec3> velocities,
                    std::span<const Vec3> free_velocity) {
  if (!any()) return;
  std::vector<Vec3> sums(3 * records_.size());
  for (const auto& [index, joint] : own_) {
    const auto [impulse, angular_impulse, opening, unused, energy] =
        joint.record(impulses, velocities);
    const double work = joint.work(impulses, free_velocity);
    std::ranges::copy(std::array{impulse, angular_impulse, Vec3{opening, work, energy}},
                      &sums[3 * index]);
  }
  world_.ranks.sum_each(flat(sums));
  for (std::size_t j = 0; j < records_.size(); ++j) {
    records_[j] = {sums[3 * j], sums[3 * j + 1], sums[3 * j + 2][0],
                   records_[j].work + sums[3 * j + 2][1], sums[3 * j + 2][2]};
  }
}

}  // namespace cairn
