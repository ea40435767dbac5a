#include "dynamics/statics/progress.hpp"

#include <algorithm>

#include "body/travel.hpp"

namespace cairn {
namespace {

// A body runs away once it has gone this far, in steps that did not lessen the imbalance:
constexpr double held_run = 0.25;  ///< of its thickness
constexpr double free_run = 1000;  ///< of the model's extent, as it may be crossing a clearance
constexpr double turning_run = 1;
constexpr double notable_gain = 0.98;
constexpr int min_running_steps = 3;

// A cycle has so many steps that are not this share shorter, and has come only that share of their
// path.
constexpr int min_cycling_steps = 3;
constexpr double notable_shortening = 0.7;
constexpr double cycling_share = 0.4;

}  // namespace

bool Runaway::is_shown_by(const Imbalance& imbalance, double share) {
  const Bodies& bodies = scene_.bodies;
  const bool gains = imbalance.size < notable_gain * least_;
  if (gains) {
    least_ = imbalance.size;
    start_.assign(bodies.positions().begin(), bodies.positions().end());
  }
  bool has_run = false;
  for (std::size_t b = 0; b < runs_.size(); ++b) {
    const Imbalance::OfBody& now = imbalance.bodies[b];
    Run& run = runs_[b];
    if (gains || (now.is_held && !run.was_held)) run = {.was_held = run.was_held || now.is_held};
    if (now.share <= least_imbalance) continue;
    run = {run.travel + share * now.travel, run.turn + share * now.turn, run.steps + 1,
           run.was_held};
    if (run.steps < min_running_steps) continue;
    const Body& body = bodies.owned()[b];
    const double limit =
        run.was_held ? held_run * body.collision_shape().thickness() : free_run * extent_;
    has_run = has_run || run.turn > turning_run ||
              std::min(run.travel, travel(body, bodies.positions(), start_)) > limit;
  }
  return scene_.ranks.any(has_run);
}

void Cycle::follow(double moved) {
  const Bodies& bodies = scene_.bodies;
  is_found_ = false;
  if (moved < notable_shortening * least_) {
    least_ = moved;
    start_.assign(bodies.positions().begin(), bodies.positions().end());
    path_ = steps_ = 0;
    return;
  }
  path_ += moved;
  double distance = 0;
  for (const Body& body : bodies.owned())
    distance = std::max(distance, travel(body, bodies.positions(), start_));
  is_found_ = ++steps_ >= min_cycling_steps && scene_.ranks.max(distance) < cycling_share * path_;
}

}  // namespace cairn
