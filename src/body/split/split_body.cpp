#include "body/split/split_body.hpp"

#include <algorithm>
#include <utility>

#include "body/elements/element_batch.hpp"
#include "body/elements/make_batch.hpp"
#include "body/iterated/material_mesh.hpp"
#include "linear/multigrid_solver.hpp"

namespace cairn {

SplitBody::SplitBody(const BodyIdentity& identity, const RigidMotion& motion, const Prototype& skin,
                     const SplitSettings& settings, double h, bool factorises,
                     const Communicator& ranks)
    : piece_(cut_mesh(skin.collision_shape().mesh(), skin.contact_node_count(),
                      skin.properties().loads, settings.partitioner, ranks)),
      prototype_(skin, piece_, settings, factorises ? std::optional<Pace>(h) : std::nullopt),
      start_{motion.rotation, motion.centre},
      factorised_step_(factorises ? std::optional<Pace>(h) : std::nullopt) {
  arrays_.bodies.push_back({identity, &prototype_, 0, 0, 0, {}});
  arrays_.rotations.resize(1);
  arrays_.motions = {motion};
  arrays_.resultants.emplace_back(skin.properties().loads.size());
  arrays_.surpluses = {0};
  for (auto* nodal : {&arrays_.positions, &arrays_.velocities, &arrays_.free_velocities,
                      &arrays_.arcs, &arrays_.shifts})
    nodal->resize(prototype_.node_count());
  batch_ = element_batch(prototype_, arrays_, 0, 1);
  batch_->start(0, h);
  publish_state();
}

SplitBody::~SplitBody() = default;

Mat3 SplitBody::frame() const {
  return prototype_.is_supported() ? Mat3::identity() : arrays_.motions.front().rotation;
}

std::vector<Vec3> SplitBody::from_skin(std::span<const Vec3> skin) const {
  std::vector<Vec3> all(skin.begin(), skin.end());
  all.resize(piece_.skin_rows.size());
  piece_.ranks.sum_each(flat(all));
  std::vector<Vec3> nodal(piece_.node_numbers.size());
  std::ranges::transform(piece_.node_numbers, nodal.begin(),
                         [&](int node) { return node < std::ssize(all) ? all[node] : Vec3{}; });
  return nodal;
}

std::vector<Vec3> SplitBody::parts_of(std::span<const Vec3> skin) const {
  std::vector<Vec3> parts = from_skin(skin);
  std::fill(parts.begin() + piece_.nodes.own(), parts.end(), Vec3{});
  return parts;
}

void SplitBody::to_skin(std::span<const Vec3> nodal, std::vector<Vec3>& skin) const {
  skin.assign(piece_.skin_rows.size(), {});
  for (int i = 0; i < piece_.nodes.own(); ++i) {
    if (piece_.node_numbers[i] < std::ssize(skin)) skin[piece_.node_numbers[i]] = nodal[i];
  }
  piece_.ranks.sum_each(flat(skin));
}

void SplitBody::publish_motion() {
  to_skin(arrays_.positions, summary_.positions);
  to_skin(arrays_.velocities, summary_.velocities);
}

void SplitBody::publish_state() {
  batch_->place();
  publish_motion();
  summary_.stress = prototype_.elements().volume_mean(batch_->stresses(0, 0));
  summary_.rotation = prototype_.is_supported() || prototype_.is_lagrangian()
                          ? best_fit_rotation(prototype_.inertia(), arrays_.positions)
                          : frame();
}

void SplitBody::advance(double duration) {
  batch_->advance(duration);
  publish_motion();
}

void SplitBody::compute_free_velocity(const StepContext& step, Push push) {
  if (std::exchange(factorised_step_, step.pace()) != step.pace())
    prototype_.factorise_for(step.pace());
  prototype_.inertia().sharers.add_up(push);
  if (prototype_.is_supported()) {
    arrays_.pushes = {push};
  } else {
    push.give_to(arrays_.motions.front(), prototype_.inertia().mass);
  }
  find_free_velocity([&] { batch_->compute_free_velocity(step); });
}

void SplitBody::relinearise(const StepContext& step) {
  if (prototype_.iterates() && !prototype_.material_mesh().is_linear())
    find_free_velocity([&] { batch_->relinearise(step); });
}

double SplitBody::review(std::span<const Vec3> skin, const StepContext& step) {
  return prototype_.iterates() ? batch_->review(parts_of(skin), step) : 0;
}

bool SplitBody::commit_materials(MaterialWork& work) {
  if (!prototype_.iterates()) return true;
  const bool is_sound = batch_->commit_materials(work);
  publish_state();
  return is_sound;
}

void SplitBody::find_free_velocity(const std::function<void()>& linearise) {
  // No guess outlasts a step, so a checkpoint needs none.
  std::vector<Vec3> guess(piece_.nodes.own());
  multigrid().start_from(guess);
  linearise();
  to_skin(arrays_.free_velocities, summary_.free_velocities);
  to_skin(arrays_.arcs, summary_.arcs);
  to_skin(multigrid().diagonal(), summary_.stiffnesses);

  // The contacts will mostly keep the velocities near what they were.
  const Mat3 to_space = frame();
  for (std::size_t i = 0; i < guess.size(); ++i) {
    guess[i] = transpose_times(
        to_space, arrays_.velocities[i] - (arrays_.free_velocities[i] - arrays_.arcs[i]));
  }
  multigrid().start_from(guess);
}

void SplitBody::apply_inverse(Response response, std::span<Vec3> skin) {
  std::vector<Vec3> nodal = parts_of(skin);
  batch_->apply_inverse(response, nodal);
  std::vector<Vec3> changes;
  to_skin(nodal, changes);
  std::ranges::copy_n(changes.begin(), std::ssize(skin), skin.begin());
}

void SplitBody::apply(std::span<const Vec3> skin, double h) {
  std::vector<Vec3> mean = arrays_.velocities;
  batch_->apply(parts_of(skin), h);
  batch_->place();
  publish_motion();
  for (std::size_t i = 0; i < mean.size(); ++i) mean[i] = (mean[i] + arrays_.velocities[i]) / 2;
  load_power_ = batch_->load_power(mean);
}

bool SplitBody::shed_surpluses(double h) {
  std::ranges::fill(arrays_.shifts, Vec3{});
  const bool has_shed = batch_->shed_surpluses(h);
  if (has_shed) to_skin(arrays_.shifts, summary_.shifts);
  if (!has_shed) summary_.shifts.clear();
  // Round-off may have parted the copies of a node, of which a checkpoint keeps the owner's.
  restore(record(), share());
  return has_shed;
}

void SplitBody::slow_down(double share) {
  batch_->slow_down(0, share);
  batch_->place();
  publish_motion();
}

void SplitBody::settle(double duration) {
  batch_->settle(duration);
  restore(record(), share());
}

void SplitBody::displace_rigidly(std::span<const Vec3> skin, double h) {
  const Twist twist = batch_->rigid_response(body(), parts_of(skin));
  if (twist.velocity == Vec3{} && twist.spin == Vec3{}) return;
  batch_->displace(0, twist, h);
  publish_state();
}

SplitRecord SplitBody::record() const {
  const std::vector<Vec3> state = batch_->pack(0);
  return {identity().id, arrays_.motions.front(), arrays_.surpluses.front(),
          prototype_.is_supported() ? state.back() : Vec3{},
          prototype_.iterates() ? state[3 * prototype_.node_count()][0] : 0};
}

SplitShare SplitBody::share() const {
  const std::vector<Vec3> state = batch_->pack(0);
  const int count = prototype_.node_count();
  SplitShare own{std::vector<SplitNode>(piece_.nodes.own()), {}};
  for (int i = 0; i < std::ssize(own.nodes); ++i) {
    own.nodes[i] = {identity().id, piece_.node_numbers[i], state[i], state[count + i],
                    state[2 * count + i]};
  }
  if (!prototype_.iterates() || !prototype_.material_mesh().may_yield()) return own;
  const auto starts = prototype_.material_mesh().point_starts();
  const auto histories = std::span(state).subspan(3 * count + 1);
  for (std::size_t e = 0; e + 1 < starts.size(); ++e) {
    for (int p = starts[e]; p < starts[e + 1]; ++p) {
      own.points.push_back({identity().id,
                            piece_.element_numbers[e] * max_stiffness_points + p - starts[e],
                            MaterialHistory::of(histories, p)});
    }
  }
  return own;
}

void SplitBody::restore(const SplitRecord& record, const SplitShare& share) {
  const std::vector<SplitNode>& own_nodes = share.nodes;
  const int count = prototype_.node_count();
  std::vector<Vec3> state;
  std::vector<Vec3> owned(own_nodes.size());
  for (const auto part :
       {&SplitNode::deformation, &SplitNode::rate, &SplitNode::starting_deformation}) {
    std::ranges::transform(own_nodes, owned.begin(), part);
    state.resize(state.size() + count);
    multigrid().overlap().spread(owned, std::span(state).last(count));
  }
  if (prototype_.iterates()) state.emplace_back(record.temperature, 0, 0);
  for (const SplitPoint& point : share.points) point.history.pack(state);
  if (prototype_.is_supported()) state.push_back(record.origin);
  arrays_.motions.front() = record.motion;
  arrays_.surpluses.front() = record.surplus;
  batch_->unpack(0, state);
  publish_state();
}

std::vector<Vec3> SplitBody::positions() const {
  std::vector<Vec3> positions(prototype_.node_count());
  multigrid().overlap().spread(std::span(arrays_.positions).first(piece_.nodes.own()), positions);
  return positions;
}

std::vector<Mat3> SplitBody::nodal_stresses(double h) const {
  std::vector<Vec3> owned(piece_.nodes.own());
  const auto add_up = [&](std::span<Vec3> parts) {
    multigrid().overlap().collect(parts, owned);
    multigrid().overlap().spread(owned, parts);
  };
  std::vector<Vec3> own_counts(prototype_.node_count());
  for (const Element& element : mesh().elements) {
    for (const int node : element) ++own_counts[node][0];
  }
  std::vector<Vec3> counts = own_counts;
  add_up(counts);

  std::vector<Mat3> stresses = batch_->nodal_stresses(0, h);
  std::vector<Vec3> rows(stresses.size());
  for (int r = 0; r < 3; ++r) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] = own_counts[i][0] / counts[i][0] * stresses[i][r];
    add_up(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) stresses[i][r] = rows[i];
  }
  return stresses;
}

}  // namespace cairn
