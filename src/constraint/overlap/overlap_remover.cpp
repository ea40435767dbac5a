#include "constraint/overlap/overlap_remover.hpp"

#include <algorithm>
#include <array>

#include "constraint/delassus/held_contact.hpp"
#include "constraint/impacts/curvature_correction.hpp"
#include "core/chunks.hpp"

namespace cairn {
namespace {

/// A separation moves a contact by at most this share of an edge, so that H still holds.
constexpr double longest_separation = 0.05;

/// Beside joints: a contact's own compliance in a separation, over that of its bodies.
constexpr double separation_softness = 1e-3;

/// After a hard impact, a few sweeps are too rough even for a separation.
constexpr int max_sweeping_rounds = 8;

/// The merits at which a separation is solved. Between them it follows the step's own tolerance.
constexpr double rough_merit = 1e-4;
constexpr double exact_merit = 1e-12;
constexpr double roughness = 1e4;

/// A rough solve will do if the joints' residuals are below this share of the deepest overlap.
constexpr double negligible_opening = 1e-7;

/// What a separation leaves is taken up in the next step, so a rough solve is enough, unless it
/// would open joints. A fixed count of sweeps calls for one at every step, which must be as cheap.
SolverSettings separation_settings(const SolverSettings& solver) {
  if (!solver.sweeps()) {
    const double tolerance = std::clamp(roughness * solver.tolerance, exact_merit, rough_merit);
    return {.tolerance = tolerance, .maximum_iterations = tolerance < rough_merit / 2 ? 50 : 10};
  }
  return {.method = solver.method,
          .tolerance = rough_merit,
          .maximum_iterations = std::min(solver.maximum_iterations, 30),
          .sor{.omega = 1.7, .by_normal = true}};
}

}  // namespace

OverlapRemover::OverlapRemover(const ContactSet& set, const Joints& joints,
                               const SolverSettings& solver)
    : set_(set),
      joints_(joints),
      problem_(Response::rigid, set),
      solver_(separation_settings(solver), set.world.ranks),
      exact_solver_({.tolerance = exact_merit, .maximum_iterations = 50}, set.world.ranks),
      max_rounds_(solver.sweeps() ? max_sweeping_rounds : 1) {}

double OverlapRemover::unborne_gap(int contact, double gap) const {
  const ContactLaw& law = set_.law_of(contact);
  if (law.stiffness > 0) return std::max(gap, -set_.spring_slacks[contact]);
  return law.crushing_force > 0 ? std::max(gap, 0.0) : gap;
}

bool OverlapRemover::is_deep(int contact, double gap) const {
  return gap < 0 && -unborne_gap(contact, gap) > set_.flush_tolerance_of(contact) / 4 &&
         !has_fixed_gap(set_[contact], set_.world.bodies, Response::rigid);
}

void OverlapRemover::pose(const ConstraintProblem& solved, std::span<const Vec3> impulses,
                          std::span<const Vec3> velocities, std::span<const Vec3> shifts) {
  const double h = set_.step.length;
  const NodalField nodal(set_.world,
                         set_.world.bodies.velocities());  // an impact may have ended a glance
  const auto next_gap = [&](int c) {                       // at the next half step
    const auto correction = CurvatureCorrection::of(set_[c], set_.world, nodal);
    const double compression =
        set_.law_of(c).stiffness > 0 ? solved.compliances[c][2] * impulses[c][2] : 0;
    const double closure = set_.admissible_closures[c] - (shifts.empty() ? 0 : shifts[c][2]);
    return h * (velocities[c][2] - compression) + set_.counted_gap(c) - set_.offset_of(c).due() -
           closure - (set_[c].geometry.locus == Locus::tangency ? h * set_.arc_of(c) : 0) +
           (correction ? correction->curving() : 0) * h * h / 2;
  };

  problem_.begin(set_.step.length);
  if (joints_.any()) problem_.copy_wrench_rows(solved);
  problem_.make_frictionless();
  for_each_index(set_.size(), min_threaded_contacts, [&](int c) {
    const double size = set_[c].geometry.size;
    // A contact that the supports keep from opening is left out by a gap that nothing closes.
    const double gap = has_fixed_gap(set_[c], set_.world.bodies, Response::rigid)
                           ? size
                           : std::max(unborne_gap(c, next_gap(c)), -longest_separation * size);
    problem_.free_velocity[c][2] = gap / h;
  });
  problem_.update_delassus();
  if (!joints_.any()) return;
  joints_.aim_separation(problem_.free_velocity);
  // Contacts that give way leave a solution also where the joints keep an overlap from opening.
  for (int c = 0; c < set_.size(); ++c) {
    problem_.compliances[c] = {0, 0, separation_softness * problem_.delassus.diagonal()[c][2][2]};
  }
  problem_.apply_compliances();
}

bool OverlapRemover::leaves_overlap() const {
  bool is_left = false;
  for (int c = 0; c < set_.size() && !is_left; ++c) {
    is_left = -set_.step.length * solver_.velocities()[c][2] > 1e-3 * set_[c].geometry.size;
  }
  return set_.world.ranks.any(is_left);
}

bool OverlapRemover::opens_joints() const {
  if (!joints_.any()) return false;
  std::array<double, 2> greatest{};
  auto& [opening, overlap] = greatest;
  for (int c = 0; c < set_.size(); ++c) overlap = std::max(overlap, -problem_.free_velocity[c][2]);
  for (const Vec3& velocity : solver_.velocities().subspan(problem_.first_joint_row()))
    opening = std::max(opening, norm(velocity));
  set_.world.ranks.max_each(greatest);
  return !(opening <= negligible_opening * overlap);
}

OverlapRemover::Moves OverlapRemover::find_moves(const ConstraintProblem& solved,
                                                 std::span<const Vec3> impulses,
                                                 std::span<const Vec3> velocities, bool has_shed) {
  const World& world = set_.world;
  const double h = set_.step.length;
  // A solve that stopped short leaves U_N < 0.
  const bool has_deep =
      joints_.will_open() || any_index(set_.size(), min_threaded_contacts, [&](int c) {
        return is_deep(c, std::min(set_.counted_gap(c), h * velocities[c][2]));
      });
  std::array on_any_rank{has_shed ? 1.0 : 0.0, has_deep ? 1.0 : 0.0};
  world.ranks.max_each(on_any_rank);
  bool is_needed = on_any_rank[1] > 0;
  std::vector<Vec3> shifts;
  if (on_any_rank[0] > 0) {
    shifts.resize(set_.size());
    set_.rows.gather(NodalField(world, world.bodies.shifts()).values(), shifts);
    const bool has_shifted_in = any_index(set_.size(), min_threaded_contacts, [&](int c) {
      return is_deep(c, h * velocities[c][2] + shifts[c][2]);
    });
    is_needed = world.ranks.any(has_shifted_in) || is_needed;
  }
  if (!is_needed) return {};

  pose(solved, impulses, velocities, shifts);
  std::vector<Vec3> pushes(problem_.size());
  Moves moves;
  for (int round = 0; round < max_rounds_; ++round) {
    const SolveReport report = solver_.solve(problem_.view(), pushes);
    moves.products += report.matvecs;
    if (report.converged || !leaves_overlap()) break;
  }
  bool keeps_joints = !opens_joints();
  if (!keeps_joints) {
    std::ranges::fill(pushes, Vec3{});
    const SolveReport report = exact_solver_.solve(problem_.view(), pushes);
    moves.products += report.matvecs;
    keeps_joints = report.converged;
  }
  if (set_.size() >= many_contacts) problem_.release_scratch();
  if (keeps_joints) moves.nodal_impulses = problem_.delassus.nodal_impulses(pushes);
  return moves;
}

}  // namespace cairn
