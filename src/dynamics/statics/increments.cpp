#include "dynamics/statics/increments.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "body/travel.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "distribution/savepoint.hpp"
#include "dynamics/statics/static_scales.hpp"
#include "model/timeline.hpp"
#include "observe/observe.hpp"

namespace cairn {
namespace {

// No increment is shorter than these shares of the stage's time so far, and of its duration:
constexpr double of_elapsed = 1e-3;
constexpr double of_duration = 2e-5;

/// That an increment may add to the mean over all joints, so that it follows their softening.
constexpr double max_damage = 0.005;
constexpr double aimed_fullness = 0.8;

using Outcome = Increment::Outcome;

/// Below a time that had a mechanism, the last equilibrium is found by bisection.
double next_end(const StageProgress& progress, const StepContext& longest, double shortest) {
  const double now = longest.start;
  const double room = progress.ceiling - now;
  const double length =
      std::min(std::max(progress.increment, shortest), room > shortest ? room / 2 : room);
  return now + 1.01 * length < longest.end ? now + length : longest.end;
}

/// The share of its length at which an increment is tried again.
double shortening(Outcome outcome, double fullness) {
  return outcome == Outcome::failure ? 0.25 : std::max(aimed_fullness / fullness, 0.1);
}

}  // namespace

Increments::Increments(const Model& model, const Stages& stages, Integrator& integrator,
                       RunState& run)
    : stages_(stages), integrator_(integrator), run_(run) {
  for (const Load& load : model.loads) {
    if (load.type != LoadType::velocity) continue;
    moving_supports_.push_back(
        {load.signal.empty() ? Signal{ConstantWave{1}} : model.signals.at(load.signal),
         {stage_indices(model, load)}});
  }
}

bool Increments::has_drives(const StepContext& increment) const {
  const auto moves = [&](Obstacle obstacle) {
    if (!obstacle.moves()) return false;
    obstacle.begin_step(increment);
    return obstacle.frame().shift != obstacle.next_frame().shift ||
           obstacle.frame().rotation.rows != obstacle.next_frame().rotation.rows;
  };
  const auto travels = [&](const Support& support) {
    return support.stages.has(increment.stage) &&
           support.signal.integrate(increment.start, increment.end).once != 0;
  };
  return std::ranges::any_of(run_.scene.obstacles, moves) ||
         std::ranges::any_of(moving_supports_, travels);
}

Increment Increments::attempt(const StepContext& increment) {
  fault_.clear();
  try {
    return find_equilibrium(increment, stages_.ends_stage(increment), integrator_, run_.scene);
  } catch (const RunError& error) {
    fault_ = error.what();
    return {};
  }
}

void Increments::come_to_rest(StepContext& first) {
  Scene& scene = run_.scene;
  first.length = scene.step.is_static ? scene.step.length : StaticScales(scene).step;
  if (scene.step.is_static && scene.step.number > 0) return;
  run_.ledger.count_damping([&] { scene.bodies.slow_down(0); });
  scene.bodies.settle(0);
  run_.ledger.close_sums();
}

std::optional<SolveReport> Increments::take(const StepContext& longest) {
  Scene& scene = run_.scene;
  StageProgress& progress = run_.progress;
  StepContext increment = longest;
  come_to_rest(increment);
  const double now = increment.start;
  const double shortest = std::max(of_elapsed * (now - stages_.start_of(increment.stage)),
                                   of_duration * stages_[increment.stage].duration);
  const double damage = scene.interfaces.mean_damage();
  const Savepoint before(scene);
  SolveReport work;
  while (true) {
    increment.end = next_end(progress, longest, shortest);
    const double taken = increment.end - now;
    const bool is_shortest = taken <= 1.02 * shortest;
    increment.is_driven = true;
    increment.is_driven = has_drives(increment);

    const Increment tried = attempt(increment);
    work = tried.solve.after(work);
    const bool has_equilibrium = tried.outcome == Outcome::equilibrium;
    const double softening =
        has_equilibrium ? (scene.interfaces.mean_damage() - damage) / max_damage : 0;
    const double fullness = std::max(tried.fullness, softening);
    if (has_equilibrium && (softening <= 1 || is_shortest)) {
      progress.increment =
          std::min(2 * std::max(taken, std::min(progress.increment, BoundingBox::far / 2)),
                   taken * aimed_fullness / fullness);
      if (increment.end >= progress.ceiling - 0.01 * shortest) progress.ceiling = BoundingBox::far;
      integrator_.commit_materials();
      return work;
    }

    std::optional<Fields> fallen;
    if (tried.outcome == Outcome::mechanism && is_shortest) fallen = observe_fields(scene);
    before.restore(scene);
    run_.ledger.forget_step();
    if (tried.outcome == Outcome::interrupted) throw StepAbandoned();
    if (fallen) {
      collapse(*std::move(fallen));
      return std::nullopt;
    }
    if (is_shortest) give_up(increment);
    if (tried.outcome == Outcome::mechanism) {
      progress.ceiling = increment.end;
    } else {
      progress.increment = taken * shortening(tried.outcome, fullness);
    }
  }
}

void Increments::collapse(Fields fallen) {
  Scene& scene = run_.scene;
  Fields standing = observe_fields(scene);
  for (std::size_t i = 0; i < standing.velocity.size(); ++i)
    standing.velocity[i] = fallen.mesh.nodes[i] - standing.mesh.nodes[i];
  for (std::size_t p = 0; p < standing.particles.size(); ++p) {
    standing.particles[p].velocity = fallen.particles[p].centre - standing.particles[p].centre;
    standing.particles[p].axes_rate = fallen.particles[p].axes - standing.particles[p].axes;
  }
  mechanism_ = std::move(standing);

  // The last equilibrium is found again, for the sake of its contacts and reactions.
  if (!scene.step.is_static || scene.step.number == 0) return;
  const Savepoint before(scene);
  StepContext again = scene.step;
  again.is_driven = false;
  const std::vector<Vec3> places(scene.bodies.positions().begin(), scene.bodies.positions().end());
  const auto has_strayed = [&](const Body& body) {
    return travel(body, scene.bodies.positions(), places) >
           body.collision_shape().flush_tolerance();
  };
  if (attempt(again).outcome == Outcome::equilibrium &&
      !scene.ranks.any(std::ranges::any_of(scene.bodies.owned(), has_strayed))) {
    integrator_.commit_materials();
  } else {
    before.restore(scene);
  }
  run_.ledger.forget_step();
}

void Increments::give_up(const StepContext& increment) const {
  throw RunError(fmt::format(
      "the static stage {} found no equilibrium after time {:g}, and no mechanism either, so this "
      "is not known to be a collapse. {}",
      in_quotes(stages_[increment.stage].name), increment.start,
      !fault_.empty() ? "The cause: " + fault_
                      : "Its iteration did not converge. See that no load jumps there, and that no "
                        "drive forces rigid bodies into each other. "
                        "Or raise Solver/Maximum Iterations, or make the stage Dynamic."));
}

}  // namespace cairn
