#include "solver/linear/newton_factors.hpp"

#include <cmath>
#include <limits>

#include "solver/multigrid/coupled_system.hpp"
#include "solver/tuning.hpp"

namespace cairn {
namespace {

// Beside the factorisation, in products of two blocks: the law, the solves and the merits.
constexpr double work_a_row = 40;
constexpr double work_a_step = 1000;

}  // namespace

void NewtonFactors::begin(const Delassus& delassus, SolverSpace space) {
  delassus_ = &delassus;
  space_ = space;
  estimate_.reset();
  effort_.reset();
  system_ = nullptr;
}

void NewtonFactors::replace_by(CoupledSystem& system) {
  system_ = &system;
  are_in_body_space_ = true;
  effort_ = tuning::min_direct_effort;
}

const WorkEstimate& NewtonFactors::estimate() {
  if (!estimate_) estimate_ = delassus_->estimate_work();
  return *estimate_;
}

double NewtonFactors::analyse() {
  constexpr double too_large = std::numeric_limits<double>::infinity();
  if (are_in_body_space_) {
    const BodySpace* space = delassus_->body_space();
    return space != nullptr ? of_bodies_.analyse(*space) : too_large;
  }
  const BlockMatrix* entries = delassus_->entries(max_factor_blocks);
  return delassus_->ranks().sum(entries != nullptr && of_contacts_.analyse(*entries)
                                    ? of_contacts_.updates() +
                                          4.0 * static_cast<double>(entries->blocks.size())
                                    : too_large);
}

bool NewtonFactors::cost_at_most(double effort) {
  if (effort_) return std::isfinite(*effort_) && *effort_ <= effort;
  const Communicator& ranks = delassus_->ranks();
  const WorkEstimate& least = estimate();
  // Factors that leave out the other ranks' contacts are a poor preconditioner.
  const bool may_use_contacts = space_ != SolverSpace::bodies && ranks.size() == 1;
  are_in_body_space_ = space_ != SolverSpace::contacts && std::isfinite(least.in_bodies) &&
                       (!may_use_contacts || least.in_bodies < least.in_contacts);
  if (!are_in_body_space_ && ranks.size() > 1) return false;

  const auto rows = static_cast<double>(ranks.count(std::ssize(delassus_->diagonal())));
  const auto effort_of = [&](double work) {
    return (work + work_a_row * rows + work_a_step) / least.sweep;
  };
  if (effort_of(are_in_body_space_ ? least.in_bodies : least.in_contacts) > effort) return false;
  effort_ = effort_of(analyse());
  return std::isfinite(*effort_) && *effort_ <= effort;
}

void NewtonFactors::factorise(std::span<const Mat3> x, std::span<const Mat3> e) {
  if (system_ != nullptr) return system_->set_laws(x, e);
  if (!are_in_body_space_) return of_contacts_.factorise({.left = x, .right{}, .added = e});
  const auto springs = delassus_->compliances();
  with_springs_.resize(springs.size());
  for (std::size_t row = 0; row < springs.size(); ++row)
    with_springs_[row] = e[row] + x[row] * Mat3::diagonal(springs[row]);
  of_bodies_.factorise(x, springs.empty() ? e : with_springs_);
}

std::span<const Vec3> NewtonFactors::solve(std::span<const Vec3> rhs) {
  if (system_ == nullptr)
    return are_in_body_space_ ? of_bodies_.solve(rhs) : of_contacts_.solve(rhs);
  system_->set_residual({}, rhs);
  return system_->solve(tuning::split::exact_reduction) ? std::span(system_->change().impulses)
                                                        : rhs;
}

}  // namespace cairn
