#include "constraint/constraints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "constraint/delassus/held_contact.hpp"
#include "core/chunks.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// An overlap is pushed out at no more than this share of the speed at which the contact would
/// close. That stops the solver's errors from adding up, and is too slow to throw a body.
constexpr double push_share = 0.01;

/// A separation moves a contact by at most this share of an edge, so that H still holds.
constexpr double longest_separation = 0.05;

/// Beside joints: a contact's own compliance in a separation, over that of its bodies.
constexpr double separation_softness = 1e-3;

bool has_fixed_gap(const Contact& contact, const Bodies& bodies, Response response) {
  const auto held = HeldContact::of(contact, bodies, response);
  return held && held->has_fixed_gap();
}

/// Impulses change velocities by about the speeds of closing that they stop. A lever may multiply
/// that.
constexpr double leverage = 2;

template <class... Arrays>
void release(Arrays&... arrays) {
  ((arrays = Arrays()), ...);
}

}  // namespace

Constraints::Constraints(Bodies& bodies, std::span<const Obstacle> obstacles, GhostExchange& ghosts,
                         ContactLaws laws, const ContactSettings& settings, double time_step,
                         const Communicator& ranks)
    : bodies_(bodies),
      obstacles_(obstacles),
      ghosts_(ghosts),
      laws_(std::move(laws)),
      time_step_(time_step),
      joints_(bodies, obstacles, time_step, ranks),
      search_(bodies, obstacles, ghosts, joints_.pairs(), settings, ranks),
      rows_(ghosts),
      wrenches_(bodies),
      couples_(bodies, obstacles, time_step),
      delassus_(Response::elastic, rows_, wrenches_, bodies, ghosts, ranks),
      rigid_delassus_(Response::rigid, rows_, wrenches_, bodies, ghosts, ranks) {
  search_.extend_reach(laws_.longest_stretch());
}

int Constraints::memories_per_contact() const {
  return 1 + (couple_histories_.empty() ? 0 : 1) + (dents_.empty() ? 0 : 1);
}

void Constraints::write_memories(int contact, ContactMemory* memories) const {
  const ContactPoint& geometry = contacts_[contact].geometry;
  const auto next_history = [&]() -> ImpulseHistory& {
    memories->pair = contacts_[contact].pair;
    memories->key = geometry.key;
    memories->point = geometry.point;
    memories->normal = geometry.normal;
    return memories++->history;
  };
  ImpulseHistory& history = next_history();
  history.impulses[0] = impulse_in_space(contact);
  for (int age = 1; age < 3; ++age)
    history.impulses[age] = has_forecast_ ? histories_[contact].impulses[age - 1] : Vec3{};
  history.bonded = penalties_.empty() ? bonded_[contact] != 0 : penalties_[contact].cohesion > 0;
  history.quantity = HistoryKind::impulse;
  if (!couple_histories_.empty()) next_history() = couple_histories_[contact];
  if (!dents_.empty()) next_history() = dents_[contact];
}

void Constraints::for_each_memory(const std::function<void(const ContactMemory&)>& visit) const {
  for_each_history(visit);
  std::ranges::for_each(offsets_.memories(), visit);
}

void Constraints::for_each_history(const std::function<void(const ContactMemory&)>& visit) const {
  const auto offer = [&](const ContactMemory& memory) {
    if (!memory.history.is_blank()) visit(memory);
  };
  if (is_retired_) std::ranges::for_each(memories_, offer);
  std::vector<ContactMemory> own(memories_per_contact());
  for (int c = 0; c < std::ssize(contacts_); ++c) {
    write_memories(c, own.data());
    std::ranges::for_each(own, offer);
  }
}

void Constraints::retire_contacts() {
  if (is_retired_) return;
  if (contacts_.size() >= many_contacts) {
    release(forecast_, free_velocity_, frictions_, allowances_, last_velocities_, arcs_);
    rows_.release_parts();
    delassus_.release_scratch();
    rigid_delassus_.release_scratch();
    // To leave out the blank ones takes one thread, and often half the memory.
    memories_.clear();
    memories_.reserve(contacts_.size());
    for_each_history([&](const ContactMemory& memory) { memories_.push_back(memory); });
    is_retired_ = true;
    return;
  }
  is_retired_ = true;
  const std::size_t each = memories_per_contact();
  memories_.resize(each * contacts_.size());
  for_each_index(std::ssize(contacts_), min_threaded_contacts,
                 [&](int c) { write_memories(c, &memories_[each * c]); });
}

void Constraints::forget_contacts() {
  is_retired_ = true;
  contacts_.clear();
  impulses_.clear();
  wrenches_.clear();
}

std::vector<ContactMemory> Constraints::take_memories() {
  retire_contacts();
  forget_contacts();
  std::erase_if(memories_, [](const ContactMemory& memory) { return memory.history.is_blank(); });
  memories_.insert(memories_.end(), offsets_.memories().begin(), offsets_.memories().end());
  return std::exchange(memories_, {});
}

void Constraints::set_memories(std::vector<ContactMemory> memories) {
  forget_contacts();
  memories_ = std::move(memories);
  std::ranges::stable_sort(memories_, {}, [](auto& one) { return std::tie(one.pair, one.key); });
  const auto is_offset = [](const ContactMemory& one) {
    return one.history.quantity == HistoryKind::offset;
  };
  std::vector<ContactMemory> offsets;
  std::ranges::copy_if(memories_, std::back_inserter(offsets), is_offset);
  std::erase_if(memories_, is_offset);
  std::array most{offsets.empty() ? 0.0 : 1.0, 0.0};  // and the widest gap that counts as closed
  for (const ContactMemory& memory : offsets)
    most[1] = std::max(most[1], -OverlapOffset::of(memory.history).ignored);
  delassus_.ranks().max_each(most);
  offsets_.assign(std::move(offsets), most[0] > 0);
  search_.extend_reach(most[1]);
}

void Constraints::update(const Vec3& gravity, bool is_first_step, double min_reach) {
  is_first_step_ = is_first_step;
  retire_contacts();
  wrenches_.clear();
  search_.find(gravity, time_step_, contacts_, min_reach);
  has_forced_overlap_ = false;
  const auto is_fixed = [&](const Contact& contact) {
    return has_fixed_gap(contact, bodies_, Response::elastic);
  };
  if (bodies_.kinds().has_elements && any_index(std::ssize(contacts_), min_threaded_contacts,
                                                [&](int c) { return is_fixed(contacts_[c]); })) {
    std::erase_if(contacts_, [&](const Contact& contact) {
      if (!is_fixed(contact)) return false;
      has_forced_overlap_ =
          has_forced_overlap_ || -contact.geometry.gap > flush_tolerance_of(contact);
      return true;
    });
  }
  offsets_.recall(search_.lists().pairs(), contacts_);
  share_points_of_fits();
  std::vector<char> used = used_nodes(contacts_, bodies_);
  flag_couples(used);
  joints_.pose(search_.lists().own_joined(), used);
  ghosts_.select_nodes(used);
  bodies_.expect_contacts(used);
  if (laws_.greatest().restitution > 0) aim_glancing_impacts();

  histories_.resize(contacts_.size());
  recall_histories(memories_, contacts_, histories_);
  recall_law_states();
  is_retired_ = false;
  has_memories_ = memories_.capacity() < many_contacts;
  if (!has_memories_) release(memories_);
  start_contacts();
  make_bonds(is_first_step);
}

std::optional<double> Constraints::take_back_if_outrun() {
  constexpr double widening = 8;
  const auto impulses = delassus_.nodal_impulses(impulses_);
  std::vector<Vec3> velocities(impulses.begin(), impulses.end());
  bodies_.apply_inverse(Response::elastic, velocities);
  for (int n = 0; n < bodies_.owned_node_count(); ++n)
    velocities[n] += bodies_.free_velocities()[n];
  const auto [spread, skin] = search_.lists().spread_of(velocities);
  const double travel = time_step_ * spread;
  // The search also takes in what is flush, which is about a hundredth of the skin or more.
  const bool is_outrun = travel > search_.reach() + skin / 200 && std::isfinite(travel);
  if (!is_outrun || delassus_.ranks().any(!has_memories_)) return std::nullopt;
  forget_contacts();
  // A body that a load would throw far is mostly stopped by something near.
  return std::min(1.5 * travel, std::max(skin, widening * search_.reach()));
}

/// A mode that is too fast for the step overshoots at the half step, where the body never is. So
/// with bodies that deform, an overlap counts only as far as the step began with it.
double Constraints::overlap_of(int contact) const {
  const bool may_ring = may_overshoot() && !last_velocities_.empty();
  return -counted_gap(contact) +
         (may_ring ? time_step_ / 2 * std::min(last_velocities_[contact][2], 0.0) : 0);
}

void Constraints::for_each_overlap(
    const std::function<void(const NearPair&, double)>& visit) const {
  int c = 0;
  for (const NearPair& pair : search_.lists().pairs()) {
    double searched = 0;
    double counted = 0;
    for (; c < std::ssize(contacts_) && contacts_[c].pair == pair.pair; ++c) {
      searched = std::max(searched, -contacts_[c].geometry.gap);
      counted = std::max(counted, overlap_of(c));
    }
    // The search also counts the contacts that it dropped as duplicates, and without their slack.
    const bool has_offsets = c > 0 && contacts_[c - 1].pair == pair.pair && offsets_.has(c - 1);
    const double depth = counted + (has_offsets ? 0 : pair.overlap - searched);
    if (depth > 0) visit(pair, depth);
  }
}

double Constraints::find_deepest_overlap() const {
  if (!offsets_.any() && !may_overshoot()) return search_.deepest_overlap();
  // What is about flush is not worth a pass over the contacts.
  const double searched = search_.deepest_overlap();
  const bool is_slight = searched < bodies_.min_thickness() / 4000 && !contacts_.empty();
  if (!offsets_.any() && is_slight) return delassus_.ranks().max(searched);
  double deepest = 0;
  for_each_overlap(
      [&](const NearPair& /*pair*/, double depth) { deepest = std::max(deepest, depth); });
  return delassus_.ranks().max(deepest);
}

void Constraints::start_contacts() {
  rows_.assign(contacts_, bodies_);
  impulses_.resize(contacts_.size());
  forecast_.resize(has_forecast_ ? contacts_.size() : 0);
  bonded_.resize(contacts_.size());
  for_each_index(rows_.size(), min_threaded_contacts, [&](int c) {
    const Mat3 frame = rows_.frame(c);
    impulses_[c] = frame * histories_[c].last();
    if (has_forecast_) forecast_[c] = frame * histories_[c].forecast();
    bonded_[c] = histories_[c].bonded ? 1 : 0;
  });
  if (!has_forecast_ && histories_.capacity() >= many_contacts) release(histories_);
}

std::optional<CurvatureCorrection> Constraints::correction_of(const Contact& contact) const {
  return CurvatureCorrection::of(contact, bodies_.all(), obstacles_,
                                 delassus_.gathered_velocities());
}

/// A rebound along the normal of the half step would be too strong, or else lose energy.
void Constraints::aim_glancing_impacts() {
  delassus_.gather_velocities(bodies_.velocities());
  for_each_index(std::ssize(contacts_), min_threaded_contacts, [&](int c) {
    if (law_of(contacts_[c]).restitution == 0) return;
    if (const auto correction = correction_of(contacts_[c]))
      correction->aim(contacts_[c].geometry, time_step_);
  });
}

std::pair<int, int> Constraints::groups_of(const Contact& contact) const {
  return {bodies_.all()[contact.first_body].identity.group,
          contact.on_obstacle() ? obstacles_[contact.obstacle()].group()
                                : bodies_.all()[contact.second_body].identity.group};
}

const ContactLaw& Constraints::law_of(const Contact& contact) const {
  if (const ContactLaw* only = laws_.only()) return *only;
  const auto [first, second] = groups_of(contact);
  return laws_.between(first, second);
}

void Constraints::relative_velocities(std::span<const Vec3> velocities,
                                      std::vector<Vec3>& relative) const {
  relative.resize(contacts_.size());
  delassus_.relative_velocities(velocities, relative);
  for (int c = 0; c < rows_.size() && contacts_[c].on_obstacle(); ++c) {
    const Contact& contact = contacts_[c];
    relative[c] -=
        rows_.frame(c) * obstacles_[contact.obstacle()].velocity_at(contact.geometry.point);
  }
}

double Constraints::creep_of(int contact) const {
  // A joint may keep the gap as it is, and no impulse could then push it out.
  const PairKey& pair = contacts_[contact].pair;
  const bool is_joined = joints_.any() && (joints_.holds(pair.first) || joints_.holds(pair.second));
  return is_joined ? 0 : time_step_ * push_share * free_velocity_[contact][2];
}

double Constraints::allowance_of(int contact) const {
  const double creep = creep_of(contact);
  double gap = elastic_gap(contact);
  if (law_of(contacts_[contact]).stiffness > 0) {
    gap = spring_share(contact) * gap + std::max(-spring_slacks_[contact], std::min(creep, 0.0));
  } else {
    // A curved surface that turns or slides sinks in a little at each step. It does no work to push
    // that out as fast as it came.
    const bool is_curved =
        contacts_[contact].geometry.locus == Locus::tangency && !last_velocities_.empty();
    const double approach = is_curved ? std::min(last_velocities_[contact][2], 0.0) : 0;
    gap = std::max(gap, std::min(creep, 0.0) + time_step_ * approach);
    // A bond closes a gap as gently as an overlap is pushed out.
    if (bonded_[contact] != 0) gap = std::min(gap, std::max(creep, 0.0));
  }
  const auto correction = correction_of(contacts_[contact]);
  return gap - offsets_.due(contact) - time_step_ * doubtful_arc(contact) +
         (correction ? correction->curving() : 0) * time_step_ * time_step_ / 2;
}

ContactProblem Constraints::problem(const Vec3& gravity, OpenContacts open, FrictionModel model) {
  find_last_velocities();
  deepest_overlap_ = find_deepest_overlap();
  find_spring_slacks(norm(gravity));
  relative_velocities(bodies_.free_velocities(), free_velocity_);
  frictions_.resize(contacts_.size());
  allowances_.resize(contacts_.size());
  for_each_index(rows_.size(), min_threaded_contacts, [&](int c) {
    frictions_[c] = law_of(contacts_[c]).friction;
    allowances_[c] = allowance_of(c);
  });
  hold_resting_fits();
  add_impacts(norm(gravity));
  for_each_index(rows_.size(), min_threaded_contacts,
                 [&](int c) { free_velocity_[c][2] += allowances_[c] / time_step_; });
  if (open == OpenContacts::near) drop_distant_contacts(model);
  acts_on_mean_.assign(may_gain() ? contacts_.size() : 0, 0);
  add_springs();
  add_extra_rows();
  delassus_.update(contacts_);
  ContactProblem posed = problem_with(delassus_);
  if (has_preloads_) posed.preloads = preloads_;
  return posed;
}

ContactProblem Constraints::penalty_problem() {
  deepest_overlap_ = find_deepest_overlap();
  std::vector<Vec3> before;
  relative_velocities(bodies_.velocities(), before);
  relative_velocities(bodies_.free_velocities(), free_velocity_);
  frictions_.resize(contacts_.size());
  penalties_.resize(contacts_.size());
  for (int c = 0; c < rows_.size(); ++c) {
    const ContactLaw& law = law_of(contacts_[c]);
    frictions_[c] = law.friction;
    penalties_[c] = {counted_gap(c), before[c][2], bonded_[c] != 0 ? law.cohesion : 0};
  }
  delassus_.update(contacts_);
  return {delassus_, free_velocity_, frictions_, time_step_, penalties_};
}

void Constraints::allow_for_stretch(const PenaltySettings& penalty) {
  search_.extend_reach(
      std::pow(laws_.greatest().cohesion / penalty.spring, 1 / penalty.hertz_power));
}

void Constraints::drop_distant_contacts(FrictionModel model) {
  const auto parting = [&](int c) {
    const Vec3& free = free_velocity_[c];
    return free[2] - (model == FrictionModel::convex ? frictions_[c] * tangential_norm(free) : 0);
  };
  const double closing =
      greatest_of(rows_.size(), min_threaded_contacts, 0, [&](int c) { return -parting(c); });
  const double greatest_change = leverage * delassus_.ranks().max(closing);

  stays_.resize(contacts_.size());
  for_each_index(rows_.size(), min_threaded_contacts, [&](int c) {
    const bool is_distant = parting(c) > greatest_change && bonded_[c] == 0 &&
                            counted_gap(c) > flush_tolerance_of(contacts_[c]);
    stays_[c] = is_distant ? 0 : 1;
  });
  const Selection kept(stays_);
  if (kept.size() == rows_.size()) return;
  // The contacts are half of the bytes to move.
  for_each_index(2, rows_.size() < min_threaded_contacts ? 3 : 2, [&](int half) {
    if (half == 0) return kept.keep_in(contacts_);
    kept.keep_in(impulses_, bonded_, free_velocity_, frictions_, allowances_, forecast_,
                 couple_histories_, dents_, last_velocities_, arcs_, preloads_, spring_slacks_);
    offsets_.keep(kept);
    if (has_forecast_) kept.keep_in(histories_);
    rows_.keep(kept);
  });
}

double Constraints::flush_tolerance_of(const Contact& contact) const {
  const auto flush = [&](int body) {
    return bodies_.all()[body].collision_shape().flush_tolerance();
  };
  const int other = contact.on_obstacle() ? contact.first_body : contact.second_body;
  return std::min(flush(contact.first_body), flush(other));
}

double Constraints::next_gap(int contact, std::span<const Vec3> velocities) const {
  const auto correction = correction_of(contacts_[contact]);
  const double compression = law_of(contacts_[contact]).stiffness > 0
                                 ? compliances_[contact][2] * impulses_[contact][2]
                                 : 0;
  return time_step_ * (velocities[contact][2] - compression) + counted_gap(contact) -
         offsets_.due(contact) - allowances_[contact] -
         (contacts_[contact].geometry.locus == Locus::tangency ? time_step_ * arc_of(contact) : 0) +
         (correction ? correction->curving() : 0) * time_step_ * time_step_ / 2;
}

double Constraints::unborne_gap(int contact, double gap) const {
  const ContactLaw& law = law_of(contacts_[contact]);
  if (law.stiffness > 0) return std::max(gap, -spring_slacks_[contact]);
  return law.crushing_force > 0 ? std::max(gap, 0.0) : gap;
}

bool Constraints::is_deep(int contact, double gap) const {
  return gap < 0 && -unborne_gap(contact, gap) > flush_tolerance_of(contacts_[contact]) / 4 &&
         !is_held(contact);
}

bool Constraints::has_deep_overlap(std::span<const Vec3> velocities) const {
  // A solve that stopped short leaves U_N < 0.
  return joints_.will_open() || any_index(rows_.size(), min_threaded_contacts, [&](int c) {
           return is_deep(c, std::min(counted_gap(c), time_step_ * velocities[c][2]));
         });
}

bool Constraints::follow_shifts(std::span<const Vec3> velocities) {
  std::vector<Vec3> shifts(contacts_.size());
  delassus_.relative_velocities(bodies_.shifts(), shifts);
  bool is_any_deep = false;
  for (int c = 0; c < rows_.size(); ++c) {
    allowances_[c] -= shifts[c][2];
    is_any_deep = is_any_deep || is_deep(c, time_step_ * velocities[c][2] + shifts[c][2]);
  }
  return delassus_.ranks().any(is_any_deep);
}

ContactProblem Constraints::separation_problem(std::span<const Vec3> velocities) {
  drop_laws();
  delassus_.gather_velocities(bodies_.velocities());  // an impact may have ended a glance
  if (contacts_.size() >= many_contacts) delassus_.release_scratch();
  for_each_index(rows_.size(), min_threaded_contacts, [&](int c) {
    const double deepest = -longest_separation * contacts_[c].geometry.size;
    // A contact that the supports keep from opening is left out by a gap that nothing closes.
    const double gap = is_held(c) ? contacts_[c].geometry.size
                                  : std::max(unborne_gap(c, next_gap(c, velocities)), deepest);
    free_velocity_[c] = {0, 0, gap / time_step_};
  });
  rigid_delassus_.update(contacts_);
  if (!joints_.any()) return {rigid_delassus_, free_velocity_, frictions_};
  joints_.aim_separation(free_velocity_);
  // Contacts that give way leave a solution also where the joints keep an overlap from opening.
  for (int c = 0; c < rows_.size(); ++c) {
    compliances_[c] = {0, 0, separation_softness * rigid_delassus_.diagonal()[c][2][2]};
  }
  ContactProblem separation = problem_with(rigid_delassus_);
  separation.bonds.reset();
  return separation;
}

bool Constraints::is_held(int contact) const {
  return has_fixed_gap(contacts_[contact], bodies_, Response::rigid);
}

}  // namespace cairn
