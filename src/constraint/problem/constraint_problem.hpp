#pragma once

#include <optional>
#include <span>
#include <vector>

#include "constraint/contact_set.hpp"
#include "constraint/delassus/body_delassus.hpp"
#include "solver/laws/compliant_delassus.hpp"
#include "solver/laws/row_laws.hpp"

namespace cairn {

/// The arrays that are made before distant contacts are dropped. Some may be empty.
struct ProblemRows {
  std::vector<Vec3> free_velocity;  ///< B
  std::vector<double> frictions;
  std::vector<Vec3> guess;     ///< the last step's impulses
  std::vector<Vec3> forecast;  ///< a second guess, from the last three steps
  std::vector<Vec3> preloads;  ///< of the contacts alone
};

/// A problem U = W R + B on a set of contacts, with the arrays that a ContactProblem views. Its
/// rows are the contacts, then their couples, and then the joints.
struct ConstraintProblem : ProblemRows {
  /// The set must outlive this object.
  ConstraintProblem(Response response, const ContactSet& on)
      : set(on), wrenches(on.world.bodies), delassus(response, on.rows, wrenches, on.world) {}
  ConstraintProblem(const ConstraintProblem&) = delete;
  ConstraintProblem& operator=(const ConstraintProblem&) = delete;
  ~ConstraintProblem() = default;

  /// Starts anew, with a row for each contact, whose B and friction are for the caller to set. It
  /// keeps the memory.
  void begin(double h);
  /// Drops the rows of the other contacts, before any couple or joint is added.
  void keep(const Selection& kept);
  /// Takes the rows of couples and joints from a problem on the same set.
  void copy_wrench_rows(const ConstraintProblem& other);
  /// Sets B to zero, and makes the contacts' laws those of smooth and rigid ones.
  void make_frictionless();
  /// Once the rows are complete. Collective.
  void update_delassus() { delassus.update(set.contacts); }
  /// Follows that, and makes the operator W + E.
  void apply_compliances();
  /// Frees what only a solve needs. H stays.
  void release_scratch();

  /// For a solver. Changes to B show in it.
  [[nodiscard]] ContactProblem view();

  [[nodiscard]] int size() const { return set.size() + wrenches.size(); }
  /// The row of a contact's couple, or −1.
  [[nodiscard]] int couple_row(int contact) const {
    return has_row_laws ? row_laws.contacts[contact].couple : -1;
  }
  [[nodiscard]] int first_joint_row() const {
    return has_row_laws ? row_laws.first_bilateral : size();
  }
  /// The impulse of the pull that the contact can bear.
  [[nodiscard]] double bond_of(int contact) const { return has_bonds ? bonds[contact] : 0; }
  /// H velocities, for every row.
  void row_velocities(const NodalField& velocities, std::vector<Vec3>& rows) const;

  const ContactSet& set;
  double time_step = 1;
  WrenchRows wrenches;  ///< the rows of H after the contacts'
  BodyDelassus delassus;
  CompliantDelassus compliant_delassus;
  std::vector<Vec3> compliances;  ///< E, of every row
  RowLaws row_laws;
  std::vector<double> bonds;
  std::vector<PenaltyContact> penalties;  ///< only under that law

  // For forbid_gains():
  std::vector<Vec3> last_couple_velocities;  ///< of those rows, at the start of the step
  std::vector<char> acts_on_mean;            ///< whether a contact's friction does

  // The same on every rank:
  bool is_compliant = false;
  bool has_row_laws = false;
  bool has_bonds = false;
  bool has_preloads = false;
};

}  // namespace cairn
