#include "dynamics/statics/equilibrium.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "dynamics/statics/imbalance.hpp"
#include "dynamics/statics/progress.hpp"
#include "dynamics/statics/static_scales.hpp"

namespace cairn {
namespace {

constexpr int max_steps = 300;
constexpr int max_missed_solves = 4;

// Equilibrium:
constexpr double tolerated_imbalance = 1e-4;
constexpr double tolerated_damage = 2e-4;  ///< that a step adds
constexpr double tolerated_tension = 1e-4;
constexpr double tolerated_misfit = 5;  ///< see StepReview
// The last step moves the bodies by no more than one of these shares:
constexpr double of_increment = 1e-3;
constexpr double of_converged_increment = 0.03;
constexpr double widest_cycle = 0.05;  ///< of the least feature
constexpr double of_elastic_length = 1e-4;
constexpr double of_flush = 1e-3;  ///< if all is rigid
constexpr double of_extent = 1e-12;
// Or it stalls for this many steps, where only the solver's errors can be what moves it:
constexpr int stalling_steps = 3;
constexpr double error_growth = 100;
constexpr double even_share = 0.8;

// The merits that the solver aims at:
constexpr double first_aim = 1e-16;
constexpr double roughest_aim = 1e-14;
constexpr double finest_aim = 1e-23;
constexpr double passing_error = 1e-3;  ///< of a step's motion and imbalance, far from equilibrium
constexpr double polished = 1e-7;       ///< of the elastic length
constexpr int max_polishing_steps = 2;

// How far a step may go:
constexpr double first_reach = 0.02;   ///< of the least feature
constexpr double widest_drive = 0.25;  ///< of the least thickness
constexpr double widest_turn = 0.1;
constexpr double reach_margin = 1.2;
constexpr double least_iterated_share = 0.3;

constexpr int min_onward_steps = 3;

// The length of the steps:
constexpr double lengthening = 4;
constexpr double slow_gain = 0.3;       ///< of a step that leaves more of the imbalance
constexpr double drive_inertia = 0.01;  ///< the most, over the weight, so that it lets nothing slip

constexpr double unknown = std::numeric_limits<double>::infinity();

class Search {
 public:
  Search(const StepContext& increment, bool polishes, Integrator& integrator, Scene& scene)
      : integrator_(integrator),
        scene_(scene),
        scales_(scene),
        step_(increment),
        has_drive_left_(increment.is_driven),
        polishes_(polishes),
        reach_(first_reach * scales_.feature),
        runaway_(scene, scales_.extent, scales_.thickness),
        cycle_(scene) {}

  Increment run() {
    scene_.bodies.tighten_bolts(step_, tolerated_tension);
    for (int made = 0; made < max_steps; ++made) {
      if (const auto outcome = take_step()) {
        result_.outcome = *outcome;
        break;
      }
    }
    return result_;
  }

 private:
  using Outcome = Increment::Outcome;

  /// Returns none while the search goes on.
  std::optional<Outcome> take_step() {
    step_.is_driven = has_drive_left_ && !holds_drives_back_;
    const SolveReport solve = integrator_.propose(step_, reach_, aim_, cycle_.is_found());
    result_.solve = solve.after(result_.solve);
    if (solve.was_interrupted) return Outcome::interrupted;
    const Imbalance imbalance(scene_, force_);
    if (!solve.converged || !std::isfinite(imbalance.size)) {
      if (++missed_solves_ > max_missed_solves) return Outcome::failure;
      return retry(step_.length / lengthening);
    }
    negligible_ =
        std::max(imbalance.elastic_length > 0 ? of_elastic_length * imbalance.elastic_length
                                              : of_flush * scales_.flush,
                 of_extent * scales_.extent);
    was_passing_ = is_passing_;
    if (solve.merit > 0 && polishing_steps_ == 0)
      aim_for(imbalance, step_.length * solve.residual_speed / std::sqrt(solve.merit));
    return step_.is_driven ? drive(imbalance)
                           : relax(imbalance, step_.length * solve.residual_speed);
  }

  /// The root of a merit is an error over the `free_travel`, which is that without contacts.
  void aim_for(const Imbalance& imbalance, double free_travel) {
    const auto merit_of = [&](double error) { return std::pow(error / (3 * free_travel), 2); };
    const double fine =
        std::clamp(merit_of(negligible_), finest_aim,
                   imbalance.elastic_length > 0 || scales_.is_rigid ? roughest_aim : first_aim);
    const double passing = std::min(merit_of(passing_error * imbalance.travel),
                                    std::pow(passing_error * imbalance.share, 2));
    is_passing_ = passing > fine && last_size_ * slow_gain < imbalance.size;
    aim_ = is_passing_ ? passing : fine;
  }

  std::nullopt_t retry(double length) {
    integrator_.withdraw();
    step_.length = length;
    last_size_ = unknown;
    return std::nullopt;
  }

  /// After a step of which only that share could be made.
  std::nullopt_t retry_shorter(const Imbalance& imbalance, double share) {
    if (reach_ < reach_margin * imbalance.approach) reach_ *= 2;
    return retry(step_.length * std::max(std::sqrt(2 * share), 1 / lengthening));
  }

  /// Obstacles and supports go all their way in one step, or the increment is too long.
  std::optional<Outcome> drive(const Imbalance& imbalance) {
    const bool has_contacts = scene_.ranks.any(!scene_.search.lists().pairs().empty());
    const double widest =
        std::max(widest_drive * scales_.thickness, has_contacts ? 0 : widest_turn * scales_.extent);
    result_.fullness =
        std::max(reach_margin * imbalance.approach / widest, imbalance.turn / widest_turn);
    if (result_.fullness > 1) {
      // It may be the loads that throw the bodies, so those get their turn first.
      if (std::exchange(has_held_drives_back_, true)) return Outcome::too_long;
      holds_drives_back_ = true;
      return retry(step_.length);
    }
    const double weight = drive_inertia * norm(step_.gravity);
    const bool is_hasty = imbalance.share > drive_inertia && weight > 0 &&
                          imbalance.travel > weight * step_.length * step_.length;
    const bool is_slowed =
        is_hasty && missed_solves_ == 0 && !std::exchange(has_slowed_drives_, true);
    if (is_slowed || imbalance.approach > reach_) {
      reach_ = std::max(reach_, reach_margin * imbalance.approach);
      return retry(is_slowed ? 2 * std::sqrt(imbalance.travel / weight) : step_.length);
    }
    has_drive_left_ = false;
    accept(imbalance, 1);
    // What a linear step misses of a large strain is about as far off as it goes.
    reach_ = std::max(first_reach * scales_.feature,
                      scene_.bodies.kinds().iterate ? imbalance.approach : 0);
    return std::nullopt;
  }

  /// `doubt` is how far the solver's residual moves a typical contact.
  std::optional<Outcome> relax(const Imbalance& imbalance, double doubt) {
    const double foreseen =
        std::min({1.0, reach_ / (reach_margin * imbalance.approach), widest_turn / imbalance.turn});
    // A small share of a step mends only that share of a stiff body's misfit, which then adds up.
    if (scene_.bodies.kinds().iterate && foreseen < least_iterated_share)
      return retry_shorter(imbalance, foreseen);
    const StepReview review = review_bodies();
    const double share = std::min(foreseen, review.share);
    const bool is_reversed = reverses();
    const auto [removed, damage, pending] = accept(imbalance, share);
    const double moved = std::max(share * imbalance.travel, removed);
    const bool is_balanced = (share == 1 && imbalance.share <= tolerated_imbalance) ||
                             imbalance.travel <= of_extent * scales_.extent;
    const bool is_steady = is_balanced && review.misfit <= tolerated_misfit &&
                           damage <= tolerated_damage && pending == 0;
    // Even motion is neither a convergence nor a cycle of the bodies' own iteration.
    const bool is_even = !is_reversed && moved > even_share * last_move_;
    const bool creeps = imbalance.share <= least_imbalance && (scales_.is_rigid || is_even);
    const bool stalls =
        is_steady && moved > slow_gain * last_move_ && (moved < 10 * negligible_ || creeps);
    stalled_steps_ = stalls ? stalled_steps_ + 1 : 0;
    last_move_ = moved;
    const bool is_still = !was_passing_ && is_last_step(imbalance, review, moved);
    cycle_.follow(moved);
    if (is_steady && (is_still || stalled_steps_ >= stalling_steps))
      return finish_or_go_on(is_still &&
                             std::max(moved, doubt) > polished * imbalance.elastic_length &&
                             imbalance.elastic_length > 0);
    // The solver's errors add up along a chain of contacts, and may be all that moves the bodies.
    const bool is_doubtful = doubt > negligible_ && imbalance.travel < error_growth * doubt;
    if (!is_doubtful && runaway_.is_shown_by(imbalance, share, is_reversed))
      return Outcome::mechanism;

    if (share < 1 && share == foreseen) reach_ *= 2;
    adapt_length(imbalance, {share == 1, is_reversed, is_balanced, is_doubtful});
    last_size_ =
        share == 1 && damage <= tolerated_damage && pending == 0 ? imbalance.size : unknown;
    return std::nullopt;
  }

  [[nodiscard]] StepReview review_bodies() const {
    if (!scene_.bodies.kinds().iterate || cycle_.is_found()) return {};
    const StepReview own = scene_.bodies.review_static(step_.length);
    std::array worst{own.misfit, -own.share};
    scene_.ranks.max_each(worst);
    return {worst[0], -worst[1]};
  }

  /// Whether another step, after one that moved the bodies so far, would change nothing of note.
  [[nodiscard]] bool is_last_step(const Imbalance& imbalance, const StepReview& review,
                                  double moved) const {
    const double before = travelled_ - moved;
    if (moved <= std::max(negligible_, of_increment * before)) return true;
    // As a dynamic step does, it then takes the contacts of one search.
    if (is_cycling(moved)) return true;
    // Newton's method has converged, and the gaps err by the square of the step.
    return scene_.bodies.kinds().iterate && review.misfit <= 1 &&
           imbalance.share <= least_imbalance && moved <= of_converged_increment * before &&
           moved * moved <= negligible_ * scales_.feature;
  }

  [[nodiscard]] bool is_cycling(double moved) const {
    return cycle_.is_found() && !scales_.is_rigid && moved <= widest_cycle * scales_.feature;
  }

  /// What a step that did not end the search was.
  struct Character {
    bool is_whole;
    bool is_reversed;
    bool is_balanced;
    bool is_doubtful;
  };

  void adapt_length(const Imbalance& imbalance, const Character& step) {
    const auto [is_whole, is_reversed, is_balanced, is_doubtful] = step;
    const bool is_slow = imbalance.size > slow_gain * last_size_;
    onward_steps_ = is_reversed || is_balanced || is_doubtful ? 0 : onward_steps_ + 1;
    if (onward_steps_ >= min_onward_steps) longest_ *= lengthening;
    reversals_ = is_reversed && (is_slow || !is_whole) ? reversals_ + 1 : 0;
    if (is_cycling(imbalance.travel)) {
      if (!is_balanced) step_.length = longest_ = lengthening * step_.length;
    } else if (is_doubtful || reversals_ > (is_balanced ? 1 : 0)) {
      step_.length = longest_ = step_.length / 2;
    } else if (imbalance.share > least_imbalance && is_slow && is_whole &&
               step_.length < longest_) {
      step_.length = std::min(lengthening * step_.length, longest_);
    }
  }

  /// For bodies that are in equilibrium with the drives and the bolts as they are.
  std::optional<Outcome> finish_or_go_on(bool is_rough) {
    const bool has_tension = scene_.ranks.max(scene_.bodies.tighten_bolts(
                                 step_, tolerated_tension)) <= tolerated_tension;
    if (has_tension && !has_drive_left_) {
      if (!polishes_ || !is_rough || ++polishing_steps_ > max_polishing_steps)
        return Outcome::equilibrium;
      aim_ = finest_aim;
    }
    holds_drives_back_ = false;
    last_size_ = unknown;
    runaway_.start_over();
    cycle_.start_over();
    return std::nullopt;
  }

  /// Returns the most of Integrator::Settling's two measures, and 1 if interference is left.
  std::array<double, 3> accept(const Imbalance& imbalance, double share) {
    const Integrator::Settling settling = integrator_.accept(share);
    result_.solve.work[SolverStage::overlap].products += settling.removal.products;
    result_.solve.work[SolverStage::overlap].seconds += settling.removal.seconds;
    force_ = imbalance.force;
    travelled_ += share * imbalance.travel;
    std::array left{settling.removed, settling.damage,
                    scene_.history.has_pending_offsets() ? 1.0 : 0.0};
    scene_.ranks.max_each(left);
    return left;
  }

  /// Whether the step undoes the last. The stiffness that forces have as they turn is explicit, so
  /// a hanging body swings about its rest if the steps are too long.
  bool reverses() {
    const Bodies& bodies = scene_.bodies;
    last_motions_.resize(bodies.owned().size());
    double product = 0;
    for (int b = 0; b < std::ssize(last_motions_); ++b) {
      const Body& body = bodies.owned()[b];
      const RigidMotion& motion = bodies.motions()[b];
      product += body.prototype->inertia().mass * dot(motion.velocity, last_motions_[b].velocity) +
                 dot(motion.angular_momentum, last_motions_[b].spin);
      last_motions_[b] = {motion.velocity, bodies.batch_of(b).spin(body.member)};
    }
    return scene_.ranks.sum(product) < 0;
  }

  Integrator& integrator_;
  Scene& scene_;
  StaticScales scales_;
  StepContext step_;
  Increment result_;
  bool has_drive_left_;
  bool polishes_;
  bool holds_drives_back_ = false;
  bool has_held_drives_back_ = false;
  bool has_slowed_drives_ = false;
  bool is_passing_ = false;   ///< whether the aim is too rough to show an equilibrium
  bool was_passing_ = false;  ///< whether that of the last solve was
  int onward_steps_ = 0;
  int reversals_ = 0;
  int missed_solves_ = 0;
  int polishing_steps_ = 0;
  int stalled_steps_ = 0;
  double aim_ = scales_.is_rigid ? roughest_aim : first_aim;
  double negligible_ = 0;  ///< a motion
  double reach_;
  double longest_ = unknown;  ///< that a step may be

  // Of the steps so far:
  Runaway runaway_;
  Cycle cycle_;
  std::vector<Twist> last_motions_;
  double last_size_ = unknown;
  double last_move_ = unknown;
  double force_ = 0;
  double travelled_ = 0;
};

}  // namespace

Increment find_equilibrium(const StepContext& increment, bool polishes, Integrator& integrator,
                           Scene& scene) {
  return Search(increment, polishes, integrator, scene).run();
}

}  // namespace cairn
