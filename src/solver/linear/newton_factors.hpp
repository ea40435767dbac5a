#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/contact_problem.hpp"
#include "solver/linear/body_space_factors.hpp"
#include "solver/settings.hpp"

namespace cairn {

class CoupledSystem;

/// The factors of X W + E, for 3×3 blocks X and E, in the space where they take less work. Several
/// ranks have only the bodies' space. Each function is collective.
class NewtonFactors {
 public:
  explicit NewtonFactors(const Communicator& ranks) : of_bodies_(ranks) {}

  /// For a W that lasts while they are in use.
  void begin(const Delassus& delassus, SolverSpace space);

  /// Until the next begin(), the system's GMRES stands in for factors. It must last as long.
  void replace_by(CoupledSystem& system);

  [[nodiscard]] const WorkEstimate& estimate();

  /// Whether a factorisation takes at most that effort, in sweeps. It looks no closer than it must.
  [[nodiscard]] bool cost_at_most(double effort);

  // Once that was true:
  [[nodiscard]] double effort() const { return *effort_; }
  [[nodiscard]] bool are_in_body_space() const { return are_in_body_space_; }
  void factorise(std::span<const Mat3> x, std::span<const Mat3> e);
  /// The result is in memory that the next call reuses.
  [[nodiscard]] std::span<const Vec3> solve(std::span<const Vec3> rhs);

 private:
  /// Returns the products of two blocks in a factorisation, or infinity.
  [[nodiscard]] double analyse();

  const Delassus* delassus_ = nullptr;
  SolverSpace space_ = SolverSpace::automatic;
  std::optional<WorkEstimate> estimate_;
  std::optional<double> effort_;
  bool are_in_body_space_ = false;
  CoupledSystem* system_ = nullptr;
  BlockLu of_contacts_;
  BodySpaceFactors of_bodies_;
  std::vector<Mat3> with_springs_;  ///< E, with X times the rows' own compliances
};

}  // namespace cairn
