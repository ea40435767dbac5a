#include "constraint/impacts/dissipation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "constraint/problem/closure.hpp"

namespace cairn {
namespace {

/// Pairs may gain this share of what the others lose, as each does when its slip turns round.
constexpr double tolerated_share_of_loss = 0.05;
/// Ringing cannot feed on the gains of bodies whose damping time is at least this share of the
/// step. Their gains count by a weight, with which the contacts as a whole still lose energy.
constexpr double calming_damping = 0.5;
constexpr double calm_weight = 0.1;
/// And all may gain this share of Σ |R · B|, which is ten times what the default tolerance leaves
/// in doubt.
constexpr double tolerated_share_of_scale = 1e-3;

/// The work of the contacts, in a solution of their problem.
struct ContactWork {
  std::span<const Vec3> impulses;
  std::span<const Vec3> velocities;
  const Joints& joints;
  ContactSet& set;
  ConstraintProblem& problem;

  /// What, added to a row's solution, gives twice its mean velocity over the step.
  [[nodiscard]] Vec3 lag_of(int contact) const {
    Vec3 lag = set.last_velocities[contact] - (set.arcs.empty() ? Vec3{} : set.arcs[contact]);
    lag[2] -= set.admissible_closures[contact] / set.step.length;
    if (set.law_of(contact).shear_stiffness > 0 && !set.histories.empty()) {
      // The spring gives back what it stored, so only the slip counts.
      const auto& [last, before, oldest] = set.histories[contact].impulses;
      const Vec3 change = set.rows.frame(contact) * (last - before);
      for (int i = 0; i < 2; ++i) lag[i] += problem.compliances[contact][i] * change[i];
    }
    if (problem.acts_on_mean[contact] != 0) lag[0] = lag[1] = 0;
    return lag;
  }
  [[nodiscard]] const Vec3& couple_lag(int row) const {
    return problem.last_couple_velocities[row - set.size()];
  }

  /// Whether its normal force may rightly do work: a spring gives back what it stored, and an
  /// interference is a load.
  [[nodiscard]] bool may_push(int contact) const {
    return set.law_of(contact).stiffness > 0 || set.offset_of(contact).mean_take_up() > 0;
  }

  [[nodiscard]] bool is_calm(int contact) const {
    bool calm = true;
    set[contact].for_each_side([&](int body, const SurfacePoint& /*point*/, double /*sign*/) {
      const BodyProperties& own = set.world.bodies.all()[body].prototype->properties();
      calm = calm && own.kinematics != Kinematics::rigid &&
             std::ranges::min(own.materials(), {}, &Material::damping).damping >=
                 calming_damping * set.step.length;
    });
    return calm;
  }

  /// Twice the work of its friction, and of its normal force.
  [[nodiscard]] std::array<double, 2> works_of(int contact) const {
    const Vec3& impulse = impulses[contact];
    if (impulse == Vec3{}) return {};
    const Vec3 sum = velocities[contact] + lag_of(contact);
    double friction = impulse[0] * sum[0] + impulse[1] * sum[1];
    if (const int row = problem.couple_row(contact);
        row >= 0 && problem.acts_on_mean[contact] == 0) {
      friction += dot(impulses[row], velocities[row] + couple_lag(row));
    }
    if (may_push(contact)) return {friction, 0};
    // The gentle push on an overlap, in this step and the last, is no gain.
    const double normal = impulse[2] * sum[2];
    const double push =
        2 * std::abs(impulse[2] * creep_of(problem, joints, contact)) / set.step.length;
    return {friction, std::min(normal, std::max(0.0, normal - push))};
  }

  void act_on_mean(int contact, bool is_last) const {
    const auto [friction, normal] = works_of(contact);
    const Vec3 lag = lag_of(contact);
    if ((friction > 0 || is_last) && problem.acts_on_mean[contact] == 0) {
      problem.acts_on_mean[contact] = 1;
      problem.free_velocity[contact] += {lag[0], lag[1], 0};
      if (const int row = problem.couple_row(contact); row >= 0)
        problem.free_velocity[row] += couple_lag(row);
    }
    if (normal > 0 || (is_last && lag[2] > 0 && !may_push(contact))) {
      problem.free_velocity[contact][2] += lag[2];
      set.admissible_closures[contact] += set.step.length * lag[2];
    }
  }
};

}  // namespace

bool forbid_gains(std::span<const Vec3> impulses, std::span<const Vec3> velocities, bool is_last,
                  const Joints& joints, ContactSet& set, ConstraintProblem& problem) {
  if (!set.may_gain()) return false;
  const ContactWork judge{impulses, velocities, joints, set, problem};
  const auto is_rocking = [&](int begin, int end) {
    return problem.has_preloads &&
           std::any_of(problem.preloads.begin() + begin, problem.preloads.begin() + end,
                       [](const Vec3& preload) { return preload != Vec3{}; });
  };

  std::vector<std::pair<int, int>> gainers;
  std::array<double, 2> sums{};  // the gains, and what is tolerated
  for_each_pair(set.contacts, [&](int begin, int end) {
    double work = 0;
    double scale = 0;
    for (int c = begin; c < end; ++c) {
      const auto [friction, normal] = judge.works_of(c);
      work += friction + (set.law_of(c).has_springs() ? std::max(normal, 0.0) : normal);
      scale += std::abs(dot(impulses[c], problem.free_velocity[c]));
    }
    sums[1] += tolerated_share_of_scale * scale + tolerated_share_of_loss * std::max(0.0, -work);
    if (work <= tolerated_share_of_scale * scale || is_rocking(begin, end)) return;
    sums[0] += (judge.is_calm(begin) ? calm_weight : 1) * work;
    gainers.emplace_back(begin, end);
  });
  set.world.ranks.sum_each(sums);
  if (sums[0] <= sums[1]) return false;

  for (const auto& [begin, end] : gainers) {
    for (int c = begin; c < end; ++c) judge.act_on_mean(c, is_last);
  }
  return true;
}

}  // namespace cairn
