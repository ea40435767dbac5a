#pragma once

#include <vector>

#include "solver/contact_problem.hpp"

namespace cairn {

/// A problem with bonds or preloads, as one without. With the shift s = (0, 0, bond) − preload, the
/// impulse R + s lies in the usual cone, and U = W (R + s) + (B − W s). So every method can take
/// them.
class ShiftedProblem {
 public:
  /// `problem` must outlive this object. It takes one product. Collective.
  explicit ShiftedProblem(const ContactProblem& problem)
      : bonds_(problem.bonds.value_or(std::span<const double>())),
        preloads_(problem.preloads.value_or(std::span<const Vec3>())),
        shifted_(problem) {
    std::vector<Vec3> shifts(problem.size());
    shift(shifts, 1);
    free_velocity_.resize(problem.size());
    problem.delassus.multiply(shifts, free_velocity_);
    for (int c = 0; c < problem.size(); ++c) {
      free_velocity_[c] = problem.free_velocity[c] - free_velocity_[c];
    }
    shifted_.bonds.reset();
    shifted_.preloads.reset();
    shifted_.free_velocity = free_velocity_;
    shifted_.unshifted_velocity = problem.free_velocity;
  }
  ShiftedProblem(const ShiftedProblem&) = delete;
  ShiftedProblem& operator=(const ShiftedProblem&) = delete;
  ~ShiftedProblem() = default;

  [[nodiscard]] const ContactProblem& problem() const { return shifted_; }

  /// R += sign · s
  void shift(std::span<Vec3> impulses, double sign) const {
    for (std::size_t c = 0; c < bonds_.size(); ++c) impulses[c][2] += sign * bonds_[c];
    for (std::size_t c = 0; c < preloads_.size(); ++c) impulses[c] -= sign * preloads_[c];
  }

 private:
  std::span<const double> bonds_;
  std::span<const Vec3> preloads_;
  std::vector<Vec3> free_velocity_;
  ContactProblem shifted_;
};

}  // namespace cairn
