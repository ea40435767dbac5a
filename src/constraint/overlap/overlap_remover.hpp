#pragma once

#include <optional>
#include <span>
#include <vector>

#include "constraint/joints/joints.hpp"
#include "constraint/problem/constraint_problem.hpp"
#include "solver/contact_solver.hpp"

namespace cairn {

/// A step's problem pushes an overlap out only gently. This finds the rigid moves that remove a
/// deeper one at once, from a frictionless problem of its own. They change no velocity.
class OverlapRemover {
 public:
  struct Moves {
    /// The bodies are to move as far as these would carry them, as rigid bodies, in one step. There
    /// are none, on all ranks, if no overlap is deep.
    std::optional<std::vector<Vec3>> nodal_impulses{};
    long long products = 0;  ///< with W
  };

  /// The set and the joints must outlive this object, and the joints must be the model's already.
  /// `solver` is that of the steps.
  OverlapRemover(const ContactSet& set, const Joints& joints, const SolverSettings& solver);

  /// For the end of a step whose problem was solved by these impulses and velocities. `has_shed` is
  /// what Bodies::shed_surpluses() returned. Collective.
  [[nodiscard]] Moves find_moves(const ConstraintProblem& solved, std::span<const Vec3> impulses,
                                 std::span<const Vec3> velocities, bool has_shed);

 private:
  /// Such a gap, without the overlap that is an indentation or the compression of a spring.
  [[nodiscard]] double unborne_gap(int contact, double gap) const;
  /// Whether such a gap is too deep to leave to the gentle push, and a rigid move can open it.
  [[nodiscard]] bool is_deep(int contact, double gap) const;
  /// `shifts` are of the gaps, or empty. Collective.
  void pose(const ConstraintProblem& solved, std::span<const Vec3> impulses,
            std::span<const Vec3> velocities, std::span<const Vec3> shifts);
  /// Whether the last solve leaves more than a thousandth of a body's size. Collective.
  [[nodiscard]] bool leaves_overlap() const;
  /// Whether it would open a joint. Collective.
  [[nodiscard]] bool opens_joints() const;

  const ContactSet& set_;
  const Joints& joints_;
  ConstraintProblem problem_;
  ContactSolver solver_;
  ContactSolver exact_solver_;
  int max_rounds_;
};

}  // namespace cairn
