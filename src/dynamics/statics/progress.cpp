#include "dynamics/statics/progress.hpp"

#include <algorithm>
#include <utility>

#include "body/travel.hpp"

namespace cairn {
namespace {

// A body runs away once it has gone this far, in steps that neither lessened the imbalance nor
// strained the bodies any more:
constexpr double held_run = 0.25;     ///< of its thickness
constexpr double bending_run = 0.05;  ///< of its length, if that is more and it may bow or flow
constexpr double free_run = 1000;     ///< of the model's extent, as it may be crossing a clearance
constexpr double turning_run = 1;
constexpr double notable_gain = 0.98;
constexpr double notable_fall = 0.95;
constexpr double notable_straining = 1.05;
constexpr double soft_length = 3e-4;  ///< the elastic one, over the least thickness
constexpr int min_running_steps = 3;

// A cycle has so many steps that are not this share shorter, and has come only that share of their
// path.
constexpr int min_cycling_steps = 3;
constexpr double notable_shortening = 0.7;
constexpr double cycling_share = 0.4;

double held_limit(const Body& body) {
  const BoundingBox box = body.bounds();
  const bool may_bow = body.prototype->is_supported() || body.prototype->iterates();
  return std::max(held_run * body.collision_shape().thickness(),
                  may_bow ? bending_run * norm(box.upper - box.lower) : 0);
}

}  // namespace

bool Runaway::is_shown_by(const Imbalance& imbalance, double share, bool is_reversed) {
  const Bodies& bodies = scene_.bodies;
  // Soft bodies may go far to their rest, and swing on the way. As one yields or unstiffens, the
  // same force goes further, so the imbalance may first leap.
  const bool is_soft = imbalance.elastic_length > soft_length * thickness_;
  peak_ = std::max(peak_, bodies.kinds().iterate ? imbalance.size : 0);
  const bool gains = imbalance.size < notable_gain * least_ ||
                     (is_soft && (is_reversed || imbalance.size < notable_fall * peak_ ||
                                  imbalance.stored > notable_straining * most_stored_));
  if (gains) {
    peak_ = 0;
    least_ = std::min(least_, imbalance.size);
    most_stored_ = std::max(most_stored_, imbalance.stored);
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
    const double limit = run.was_held ? held_limit(body) : free_run * extent_;
    has_run = has_run || run.turn > turning_run ||
              std::min(run.travel, travel(body, bodies.positions(), start_)) > limit;
  }
  return scene_.ranks.any(has_run);
}

void Cycle::follow(double moved) {
  const Bodies& bodies = scene_.bodies;
  is_found_ = false;
  const bool jumps = std::exchange(contacts_, scene_.contacts.size()) != scene_.contacts.size();
  if (moved < notable_shortening * least_) {
    least_ = moved;
    start_.assign(bodies.positions().begin(), bodies.positions().end());
    path_ = steps_ = 0;
    has_jumped_ = false;
    return;
  }
  path_ += moved;
  has_jumped_ = scene_.ranks.any(has_jumped_ || jumps);
  double distance = 0;
  for (const Body& body : bodies.owned())
    distance = std::max(distance, travel(body, bodies.positions(), start_));
  is_found_ = ++steps_ >= min_cycling_steps && has_jumped_ &&
              scene_.ranks.max(distance) < cycling_share * path_;
}

}  // namespace cairn
