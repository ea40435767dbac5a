// The part of Constraints that is for cohesion, springs, crushing, couples and joints.

#include <algorithm>

#include "constraint/constraints.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// A converged solve may end this share of a limit short of it.
constexpr double limit_rounding = 1e-3;

}  // namespace

void Constraints::flag_couples(std::span<char> used) {
  if (!laws_.greatest().has_couple()) return;
  for (const Contact& contact : contacts_) {
    if (law_of(contact).has_couple()) couples_.flag_nodes(contact, used);
  }
}

void Constraints::recall_law_states() {
  spring_slacks_.clear();
  if (laws_.greatest().has_couple()) {
    couple_histories_.resize(contacts_.size());
    recall_histories(memories_, contacts_, couple_histories_, HistoryKind::couple);
  }
  if (laws_.greatest().crushing_force > 0) {
    dents_.resize(contacts_.size());
    recall_histories(memories_, contacts_, dents_, HistoryKind::dent);
  }
}

void Constraints::make_bonds(bool is_first_step) {
  if (laws_.greatest().cohesion == 0) return;
  if (!is_first_step && laws_.bonding() == Bonding::at_start) return;
  std::vector<Vec3> before;
  relative_velocities(bodies_.velocities(), before);
  for (int c = 0; c < rows_.size(); ++c) {
    const double starting_gap = elastic_gap(c) - time_step_ / 2 * before[c][2];
    if (starting_gap <= flush_tolerance_of(contacts_[c]) && law_of(contacts_[c]).cohesion > 0) {
      bonded_[c] = 1;
    }
  }
}

/// A contact that is found late, or takes over from another, may be deep at once. A stiff spring
/// would turn that into energy. So it is compressed no more than its pair's last forces say, or
/// than a few times the bodies' weight would do, and the rest is pushed out as a rigid overlap is.
void Constraints::find_spring_slacks(double gravity) {
  constexpr double weights = 4;
  spring_slacks_.assign(laws_.greatest().stiffness > 0 ? contacts_.size() : 0, 0);
  if (spring_slacks_.empty() || is_first_step_) return;
  for_each_pair(contacts_, [&](int begin, int end) {
    const ContactLaw& law = law_of(contacts_[begin]);
    if (law.stiffness == 0) return;
    double most = 0;
    contacts_[begin].for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
      const double mass = bodies_.all()[body].prototype->inertia().mass;
      most = std::max(most, weights * mass * gravity / law.stiffness);
    });
    for (int c = begin; c < end; ++c) {
      // The last step ended with the force k (compression − damping · U).
      const double dashpot = std::max(0.0, law.damping * last_velocities_[c][2]);
      most = std::max(most, impulses_[c][2] / (time_step_ * law.stiffness) + dashpot);
    }
    for (int c = begin; c < end; ++c) spring_slacks_[c] = std::max(0.0, -elastic_gap(c) - most);
  });
}

double Constraints::elastic_gap(int contact) const {
  return counted_gap(contact) + (dents_.empty() ? 0 : norm(dents_[contact].last())) +
         (spring_slacks_.empty() ? 0 : spring_slacks_[contact]);
}

double Constraints::spring_share(int contact) const {
  const bool points = bonded_[contact] != 0 || elastic_gap(contact) <= 0;
  return points ? time_step_ / (time_step_ + law_of(contacts_[contact]).damping) : 1;
}

/// With the force R / h at the end of the step, the velocity that is left for the rigid law is
///
///   along the normal   U + share · (gap / h + R / h² k),   share = h / (h + damping)
///   across it          U + (R − last R) / h² k
void Constraints::add_springs() {
  const ContactLaw& most = laws_.greatest();
  if (!most.has_springs()) return;
  compliances_.assign(contacts_.size(), {});
  const double h2 = time_step_ * time_step_;
  for (int c = 0; c < rows_.size(); ++c) {
    const ContactLaw& law = law_of(contacts_[c]);
    if (law.stiffness > 0) compliances_[c][2] = spring_share(c) / (h2 * law.stiffness);
    for (int i = 0; i < 2 && law.shear_stiffness > 0; ++i) {
      compliances_[c][i] = 1 / (h2 * law.shear_stiffness);
      free_velocity_[c][i] -= compliances_[c][i] * impulses_[c][i];
    }
  }
}

void Constraints::add_extra_rows() {
  const ContactLaw& most = laws_.greatest();
  bonds_.resize(most.cohesion > 0 ? contacts_.size() : 0);
  for (std::size_t c = 0; c < bonds_.size(); ++c) {
    bonds_[c] = bonded_[c] != 0 ? time_step_ * law_of(contacts_[c]).cohesion : 0;
  }
  if (!most.has_couple() && most.crushing_force == 0 && !joints_.any()) return;

  if (!most.has_springs()) compliances_.assign(contacts_.size(), {});
  const ExtraRows rows{wrenches_, free_velocity_, impulses_, forecast_, compliances_};
  row_laws_.contacts.clear();
  for (int c = 0; c < rows_.size(); ++c) {
    const ContactLaw& law = law_of(contacts_[c]);
    ContactYield& yield = row_laws_.contacts.emplace_back(ContactYield{{{law.friction, 0, 0}}, c});
    if (law.crushing_force > 0) yield.set.cap = time_step_ * law.crushing_force + bond_of(c);
    if (!law.has_couple()) continue;
    const double length = couples_.length_of(contacts_[c]);
    yield.set.friction = {law.friction, law.rolling_friction / length,
                          law.spinning_friction / length};
    yield.couple = couples_.add_row(contacts_[c], rows_.frame(c), couple_histories_[c], rows);
  }
  if (most.has_couple()) {
    std::vector<Vec3> spins(wrenches_.size());
    if (may_gain()) {
      delassus_.gather_velocities(bodies_.velocities());
      wrenches_.gather(delassus_.gathered_velocities(), spins);
      for (int w = 0; w < wrenches_.size(); ++w) {
        last_velocities_.push_back(free_velocity_[rows_.size() + w] + spins[w]);
      }
    }
    delassus_.gather_velocities(bodies_.free_velocities());
    wrenches_.gather(delassus_.gathered_velocities(), spins);
    for (int w = 0; w < wrenches_.size(); ++w) free_velocity_[rows_.size() + w] += spins[w];
  }
  row_laws_.first_bilateral = static_cast<int>(impulses_.size());
  row_laws_.has_bilateral = joints_.any();
  row_laws_.min_speed = joints_.add_rows(delassus_, rows);
  frictions_.resize(impulses_.size());
}

ContactProblem Constraints::problem_with(const BodyDelassus& delassus) {
  const ContactLaw& most = laws_.greatest();
  const bool is_compliant = most.has_springs() || joints_.any();
  if (is_compliant) {
    // A component that a joint leaves free has no H and no B, so any compliance keeps its R zero.
    for (int w = row_laws_.first_bilateral - rows_.size(); joints_.any() && w < wrenches_.size();
         ++w) {
      const Mat3& block = delassus.diagonal()[rows_.size() + w];
      for (int i = 0; i < 3; ++i) {
        if (wrenches_.is_idle(w, i)) compliances_[rows_.size() + w][i] = trace(block) / 2;
      }
    }
    compliant_delassus_.assign(delassus, compliances_);
  }
  const Delassus& rigid = delassus;
  ContactProblem posed{is_compliant ? compliant_delassus_ : rigid, free_velocity_, frictions_,
                       time_step_};
  if (most.has_couple() || most.crushing_force > 0 || joints_.any()) posed.laws = &row_laws_;
  if (most.cohesion > 0) posed.bonds = bonds_;
  return posed;
}

void Constraints::drop_laws() {
  if (!joints_.any()) {
    wrenches_.clear();
    frictions_.resize(contacts_.size());
    free_velocity_.resize(contacts_.size());
  }
  std::ranges::fill(frictions_, 0.0);
  std::ranges::fill(free_velocity_, Vec3{});
  for (ContactYield& yield : row_laws_.contacts) yield.set = {};
}

bool Constraints::aim_joints() {
  if (!joints_.any()) return false;
  std::vector<Vec3> changes(impulses_.size());
  delassus_.multiply(impulses_, changes);
  const bool would_gain = joints_.forbid_gains(impulses_, free_velocity_);
  return joints_.aim(delassus_, free_velocity_) || would_gain;
}

void Constraints::take_solution(std::span<const Vec3> velocities) {
  joints_.record(impulses_, free_velocity_);
  for (std::size_t c = 0; c < bonds_.size(); ++c) {
    const bool yields =
        impulses_[c][2] <= -(1 - limit_rounding) * bonds_[c] && velocities[c][2] > 0;
    if (yields) bonded_[c] = 0;
  }
  for (const ContactYield& yield : row_laws_.contacts) {
    const int c = yield.row;
    if (yield.couple >= 0) {
      couple_histories_[c].push(couples_.length_of(contacts_[c]) *
                                transpose_times(rows_.frame(c), impulses_[yield.couple]));
    }
    if (dents_.empty() || impulses_[c][2] + bond_of(c) < (1 - limit_rounding) * yield.set.cap)
      continue;
    const double depth = norm(dents_[c].last()) + time_step_ * std::max(0.0, -velocities[c][2]);
    dents_[c].impulses[0] = depth * contacts_[c].geometry.normal;
  }
}

void Constraints::row_velocities(std::span<const Vec3> velocities, std::vector<Vec3>& rows) const {
  rows.resize(impulses_.size());
  delassus_.relative_velocities(velocities, rows);
  wrenches_.gather(delassus_.gathered_velocities(), std::span(rows).subspan(contacts_.size()));
}

SpringEnergies Constraints::spring_energies() const {
  if (!laws_.greatest().has_springs()) return {};
  SpringEnergies twice;
  for (int c = 0; c < std::ssize(contacts_); ++c) {
    const ContactLaw& law = law_of(contacts_[c]);
    const double stretch = bonded_[c] != 0 ? elastic_gap(c) : std::min(elastic_gap(c), 0.0);
    const double shear = tangential_norm(impulses_[c]) / time_step_;
    twice.normal += law.stiffness * stretch * stretch;
    if (law.shear_stiffness > 0) twice.shear += shear * shear / law.shear_stiffness;
  }
  return {twice.normal / 2, twice.shear / 2};
}

}  // namespace cairn
