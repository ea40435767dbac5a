#pragma once

#include <functional>
#include <span>
#include <vector>

#include "constraint/contact_laws.hpp"
#include "constraint/delassus/body_delassus.hpp"
#include "constraint/history/overlap_offsets.hpp"
#include "constraint/history/warm_start.hpp"
#include "constraint/impacts/curvature_correction.hpp"
#include "constraint/impacts/rocking.hpp"
#include "constraint/joints/joints.hpp"
#include "constraint/search/contact_search.hpp"
#include "constraint/wrenches/couples.hpp"
#include "solver/laws/compliant_delassus.hpp"
#include "solver/laws/row_laws.hpp"
#include "solver/settings.hpp"

namespace cairn {

/// Which open contacts a problem has: all that the search found, or those that its impulses could
/// close.
enum class OpenContacts { all, near };

/// The energy in the springs of compliant contacts.
struct SpringEnergies {
  double normal = 0;
  double shear = 0;
};

/// This rank's contacts and joints, from step to step, as a problem for the solver.
class Constraints {
 public:
  /// The bodies, the obstacles and the exchange must outlive this object.
  Constraints(Bodies& bodies, std::span<const Obstacle> obstacles, GhostExchange& ghosts,
              ContactLaws laws, const ContactSettings& settings, double time_step,
              const Communicator& ranks);

  /// Finds the contacts at the half step, builds H, recalls the impulses, and makes the bonds that
  /// are due. See ContactSearch for `min_reach`. Collective.
  void update(const Vec3& gravity, bool is_first_step, double min_reach = 0);

  /// The search reaches as far as the velocities before the step could close a gap, but a load or a
  /// lever may throw a body further. If the present impulses do, this takes back update(), and
  /// returns a wider reach to try. Collective.
  [[nodiscard]] std::optional<double> take_back_if_outrun();

  /// Follows Bodies::add or Bodies::assign on any rank.
  void notice_new_bodies() { search_.notice_new_bodies(); }

  // Between steps, what the last step's contacts pass on.
  void for_each_memory(const std::function<void(const ContactMemory&)>& visit) const;
  /// The contacts are then gone.
  [[nodiscard]] std::vector<ContactMemory> take_memories();
  /// In any order, and in place of the contacts. Collective.
  void set_memories(std::vector<ContactMemory> memories);

  [[nodiscard]] const ContactSearch& search() const { return search_; }
  [[nodiscard]] ContactSearch& search() { return search_; }

  [[nodiscard]] const Joints& joints() const { return joints_; }
  [[nodiscard]] Joints& joints() { return joints_; }

  /// W, the cones, and B from the bodies' free velocity. A contact may close its gap within the
  /// step and no more, so B_N includes gap / h, unless it rebounds. Collective.
  [[nodiscard]] ContactProblem problem(const Vec3& gravity, OpenContacts open,
                                       FrictionModel model = FrictionModel::coulomb);

  /// Renews the joints' B, in that problem, for the present impulses. Returns whether it should be
  /// solved again. Collective.
  [[nodiscard]] bool aim_joints();

  /// If the `velocities` that solve that problem would let pairs create energy, changes B so that
  /// the rows at fault act on their mean velocity over the step, and so can only dissipate. With
  /// `is_last` that goes for all the rows of those pairs. Returns whether it should be solved
  /// again. Collective.
  [[nodiscard]] bool forbid_gains(std::span<const Vec3> velocities, bool is_last);
  /// Breaks the bonds, deepens the dents and notes the joints' reactions, from the `velocities`
  /// that solve that problem. Collective.
  void take_solution(std::span<const Vec3> velocities);

  /// Follows that, or the penalty law's solve.
  void take_up_interference() { offsets_.advance(); }

  /// In place of those, for the penalty law, which takes the gaps beside B. Collective.
  [[nodiscard]] ContactProblem penalty_problem();

  /// Keeps the contacts whose bonds the penalty law has stretched but not broken.
  void allow_for_stretch(const PenaltySettings& penalty);

  /// In the contacts' frames, and then those of the other rows. They start from last step's.
  [[nodiscard]] std::span<Vec3> impulses() { return impulses_; }
  [[nodiscard]] std::span<const Vec3> impulses() const { return impulses_; }

  /// A guess at the impulses from the last three steps. All ranks have one, or none.
  [[nodiscard]] std::optional<std::span<const Vec3>> forecast() const {
    return has_forecast_ ? std::optional<std::span<const Vec3>>(forecast_) : std::nullopt;
  }
  /// For a solver that takes no friction.
  void do_without_stiction() { may_stick_ = false; }
  void do_without_forecast() { has_forecast_ = false; }

  /// Whether some overlap here is too deep to leave to the gentle push in problem(), or will be
  /// after `velocities`, the solution of that.
  [[nodiscard]] bool has_deep_overlap(std::span<const Vec3> velocities) const;

  /// Takes in Bodies::shifts(). Returns whether they make such an overlap on any rank. Collective.
  [[nodiscard]] bool follow_shifts(std::span<const Vec3> velocities);

  /// Whether the last update left out, here, an overlap that supports impose.
  [[nodiscard]] bool has_forced_overlap() const { return has_forced_overlap_; }

  /// The problem, for rigid and frictionless bodies, whose impulses would remove in one step the
  /// overlap that is left by `velocities`, the solution of problem().
  [[nodiscard]] ContactProblem separation_problem(std::span<const Vec3> velocities);

  /// Before the first step, and after update(): readies starting_problem(), whose impulses would
  /// move rigid and frictionless bodies out of these gaps. Collective.
  void pose_start(std::span<const double> gaps);
  /// Each contact gives way by its `softness` times its own W, so that an overlap which no rigid
  /// move removes shows as an impulse that grows as they harden.
  [[nodiscard]] ContactProblem starting_problem(std::span<const double> softness);
  /// Whether supports keep rigid moves from changing the contact's gap.
  [[nodiscard]] bool is_held(int contact) const;

  [[nodiscard]] const BodyDelassus& delassus() const { return delassus_; }
  [[nodiscard]] std::span<const Contact> contacts() const { return contacts_; }
  /// The group of the contact's first body, and of its partner.
  [[nodiscard]] std::pair<int, int> groups_of(const Contact& contact) const;
  [[nodiscard]] const ContactLaw& law_of(const Contact& contact) const;
  /// Once a problem is posed: each of this rank's pairs that overlap, with the depth less any
  /// offset.
  void for_each_overlap(const std::function<void(const NearPair&, double)>& visit) const;
  /// The greatest of those depths on any rank.
  [[nodiscard]] double deepest_overlap() const { return deepest_overlap_; }
  [[nodiscard]] const OverlapOffsets& offsets() const { return offsets_; }

  /// How fast it closed before the step, once problem() is posed.
  [[nodiscard]] double approach_speed(int contact) const;

  /// The impulse of the pull that the contact could bear in the last step.
  [[nodiscard]] double bond_of(int contact) const { return bonds_.empty() ? 0 : bonds_[contact]; }
  /// In the springs of this rank's compliant contacts.
  [[nodiscard]] SpringEnergies spring_energies() const;
  [[nodiscard]] double strain_energy() const {
    const auto [normal, shear] = spring_energies();
    return normal + shear;
  }

  /// rows = H velocities, for each row of impulses(), from the velocities of the owned nodes.
  /// Collective.
  void row_velocities(std::span<const Vec3> velocities, std::vector<Vec3>& rows) const;
  /// The rows of couples lie between the contacts' and this.
  [[nodiscard]] std::size_t first_joint_row() const {
    return joints_.any() ? row_laws_.first_bilateral : impulses_.size();
  }
  /// The row of a contact's couple, or −1.
  [[nodiscard]] int couple_row(int contact) const {
    return row_laws_.contacts.empty() ? -1 : row_laws_.contacts[contact].couple;
  }
  /// The angular impulse of rolling and spinning friction on the contact's first body.
  [[nodiscard]] Vec3 couple_in_space(int contact) const {
    return couple_histories_.empty() || !law_of(contacts_[contact]).has_couple()
               ? Vec3{}
               : couple_histories_[contact].last();
  }

  /// On the contact's first body.
  [[nodiscard]] Vec3 impulse_in_space(int contact) const {
    return transpose_times(rows_.frame(contact), impulses_[contact]);
  }

 private:
  /// In this model, blank or not.
  [[nodiscard]] int memories_per_contact() const;
  void write_memories(int contact, ContactMemory* memories) const;
  /// The memories but for the offsets, in the order of the pairs and keys.
  void for_each_history(const std::function<void(const ContactMemory&)>& visit) const;
  /// Turns the contacts into memories.
  void retire_contacts();
  void forget_contacts();
  /// Sets the rows, the impulses and the bonds of the new contacts, from their histories.
  void start_contacts();
  /// H velocities, less the obstacles' velocities. Collective.
  void relative_velocities(std::span<const Vec3> velocities, std::vector<Vec3>& relative) const;
  /// For the velocities that were gathered last.
  [[nodiscard]] std::optional<CurvatureCorrection> correction_of(const Contact& contact) const;
  /// At the next half step, for a solution of problem() whose nodal velocities were gathered last.
  [[nodiscard]] double next_gap(int contact, std::span<const Vec3> velocities) const;
  void aim_glancing_impacts();
  void drop_distant_contacts(FrictionModel model);
  [[nodiscard]] double allowance_of(int contact) const;
  [[nodiscard]] double flush_tolerance_of(const Contact& contact) const;

  /// The gap with its offset.
  [[nodiscard]] double counted_gap(int contact) const {
    return contacts_[contact].geometry.gap + offsets_.length(contact);
  }
  /// The most that an overlap is pushed out by in a step, as a negative gap.
  [[nodiscard]] double creep_of(int contact) const;
  /// It is corners that whip far enough to matter.
  [[nodiscard]] bool may_overshoot() const {
    return bodies_.kinds().deform() && bodies_.kinds().has_facets;
  }
  [[nodiscard]] double overlap_of(int contact) const;
  [[nodiscard]] double find_deepest_overlap() const;
  /// Such a gap, without the overlap that is a dent or the compression of a spring.
  [[nodiscard]] double unborne_gap(int contact, double gap) const;
  /// Whether such a gap is too deep to leave to that push, and a rigid move can open it.
  [[nodiscard]] bool is_deep(int contact, double gap) const;

  // In constraint_fits.cpp:
  void share_points_of_fits();
  void hold_resting_fits();

  // In constraint_impacts.cpp, for what depends on the velocities before the step:
  /// Whether a contact's law could do positive work. That of rigid bodies without restitution
  /// cannot.
  [[nodiscard]] bool may_gain() const;
  void find_last_velocities();
  [[nodiscard]] double arc_of(int contact) const { return arcs_.empty() ? 0 : arcs_[contact][2]; }
  /// The part of the arc in its B_N that a contact must not count on.
  [[nodiscard]] double doubtful_arc(int contact) const;
  [[nodiscard]] std::vector<Rocking::Past> rocking_pasts() const;
  /// Each with the first contact of its pair.
  [[nodiscard]] std::vector<std::pair<int, Rocking>> find_rockings(
      std::span<const Rocking::Past> pasts) const;
  /// Adds the preloads of rocking, and the rebounds. Collective.
  void add_impacts(double gravity);
  void add_rebound(int contact, double gain, double gravity, bool rests);
  /// What, added to a row's solution, gives twice its mean velocity over the step.
  [[nodiscard]] Vec3 lag_of(int contact) const;
  /// Twice the work of its friction, and of its normal force, if `velocities` solve the problem.
  [[nodiscard]] std::array<double, 2> works_of(int contact, std::span<const Vec3> velocities) const;
  /// Whether its normal force may rightly do work.
  [[nodiscard]] bool may_push(int contact) const;
  void act_on_mean(int contact, std::span<const Vec3> velocities, bool is_last);

  // In constraint_laws.cpp, for the laws beyond Coulomb's:
  void flag_couples(std::span<char> used);
  void recall_law_states();
  void make_bonds(bool is_first_step);
  /// Finds how much of each spring's overlap it did not come by through its own compression.
  void find_spring_slacks(double gravity);
  /// The counted gap, less what has been crushed away and any such slack.
  [[nodiscard]] double elastic_gap(int contact) const;
  /// Of the gap, the share that a compliant contact's B takes. Its dashpot lessens that.
  [[nodiscard]] double spring_share(int contact) const;
  void add_springs();
  /// Adds the couples and the joints, and says what law each row has. Collective.
  void add_extra_rows();
  /// From one of the two W, once it is up to date.
  [[nodiscard]] ContactProblem problem_with(const BodyDelassus& delassus);
  /// Makes the laws those of rigid contacts without friction, beside the joints.
  void drop_laws();

  const Bodies& bodies_;
  std::span<const Obstacle> obstacles_;
  GhostExchange& ghosts_;
  ContactLaws laws_;
  double time_step_;
  bool has_forced_overlap_ = false;
  bool has_forecast_ = true;
  bool is_first_step_ = false;
  bool has_memories_ = true;  ///< whether the last step's have been kept through this one
  bool may_stick_ = true;
  bool has_preloads_ = false;  ///< on any rank
  double deepest_overlap_ = 0;
  Joints joints_;
  ContactSearch search_;
  ContactRows rows_;
  WrenchRows wrenches_;
  Couples couples_;
  BodyDelassus delassus_;
  BodyDelassus rigid_delassus_;
  CompliantDelassus compliant_delassus_;
  std::vector<ContactMemory> memories_;
  bool is_retired_ = true;  ///< whether those stand for the contacts; if not, they are stale

  // One for each contact:
  std::vector<Contact> contacts_;
  std::vector<Vec3> impulses_;
  std::vector<char> bonded_;
  std::vector<char> stays_;  ///< whether it is near enough to keep
  std::vector<Vec3> free_velocity_;
  std::vector<double> frictions_;
  std::vector<PenaltyContact> penalties_;  ///< only under that law
  std::vector<double> allowances_;  ///< how far it may close in the step; negative if it must part

  // Empty unless the model has a use for them:
  std::vector<Vec3> forecast_;
  std::vector<Vec3> last_velocities_;  ///< U at the start of the step; the couples' follow
  std::vector<Vec3> arcs_;             ///< the part of B that is due to the arcs of spins
  std::vector<Vec3> preloads_;
  std::vector<char> acts_on_mean_;  ///< whether its friction does, in this step
  std::vector<double> spring_slacks_;
  OverlapOffsets offsets_;
  std::vector<std::vector<NodeWeight>> lever_terms_;  ///< for some of the pairs with those
  std::vector<ImpulseHistory> histories_;
  std::vector<ImpulseHistory> couple_histories_;
  std::vector<ImpulseHistory> dents_;
  std::vector<double> bonds_;
  std::vector<Vec3> compliances_;  ///< E, of every row
  RowLaws row_laws_;
};

}  // namespace cairn
