#include "solver/multigrid/multigrid_newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linear/add_multiple.hpp"

namespace cairn {
namespace {

constexpr double unknown = std::numeric_limits<double>::infinity();

class CoupledNewton {
 public:
  CoupledNewton(SolveContext& context, CoupledSystem& system)
      : context_(context),
        system_(system),
        bodies_(system.bodies()),
        ranks_(context.problem.delassus.ranks()),
        size_(context.problem.size()),
        root_rows_(std::sqrt(ranks_.sum(size_))),
        accuracy_(tuning::split::residual_share *
                  std::sqrt(std::max(context.tolerance, Merit::round_off))) {}

  void solve(Iterate& best) {
    Iterate judged = best;
    best.merit = best.error = unknown;
    bodies_.trust_guesses();
    context_.project_and_evaluate(judged);
    start_from(judged);
    first_residual_ = residual_;
    for (bool goes_on = true; goes_on && best.error > context_.tolerance;) {
      goes_on = approach();
      bodies_.hand_over(current_.motions);
      judged.impulses = without_open_contacts();
      context_.project_and_evaluate(judged);
      // If more accuracy is no help, A is not quite the bodies' own, as for Lagrangian ones.
      if (goes_on && judged.error > best.error / 2) start_from(judged);
      if (!(judged.error >= best.error)) best.assign(judged);
      accuracy_ = tuning::split::accuracy_fall * std::min(accuracy_, residual_ / impulse_scale());
      shortfall_ = 1 / tuning::split::accuracy_fall;
    }
  }

 private:
  /// The last product with W must have been for this iterate.
  void start_from(const Iterate& iterate) {
    current_ = {iterate.impulses, iterate.velocities, std::vector<Vec3>(bodies_.size()),
                std::vector<Vec3>(bodies_.size())};
    bodies_.take_origin(current_.imbalance);
    linearise();
  }

  void move(double share) {
    using Change = CoupledSystem::Change;
    for (const auto part :
         {&Change::impulses, &Change::velocities, &Change::motions, &Change::imbalance})
      add_multiple(share, system_.change().*part, current_.*part);
    linearise();
  }

  /// The law's ρ is about the impulse that changes a row's velocity by 1, with the give of all the
  /// body. With more, a contact whose slip turns round would leap over the state in which it
  /// sticks.
  [[nodiscard]] Merit scaled_laws() const {
    std::vector<double> rhos(size_);
    for (int i = 0; i < size_; ++i) {
      rhos[i] = context_.merit.rho(i);
      if (system_.is_split(i))
        rhos[i] = std::min(rhos[i], system_.stiffness(i) / tuning::split::bulk_softness);
    }
    for (const ContactYield& contact : context_.merit.yields()) {
      if (contact.couple >= 0) rhos[contact.couple] = rhos[contact.row];
    }
    return context_.merit.rescaled(rhos);
  }

  void linearise() {
    double sum = 0;
    for (int i = 0; i < size_; ++i)
      sum += squared_norm(current_.impulses[i]) / system_.stiffness(i);
    impulses_ = std::sqrt(ranks_.sum(sum));
    const double omega =
        std::max<double>(smoothing_ / root_rows_, std::numeric_limits<float>::min());
    std::vector<Vec3> residual(size_);
    std::vector<Mat3> x(size_);
    std::vector<Mat3> y(size_);
    const auto keep = [&](int i, const Mat3& own_x, const Mat3& own_y) {
      x[i] = laws_.root_rho(i) * own_x;
      y[i] = 1 / laws_.root_rho(i) * own_y + delta_ / system_.stiffness(i) * x[i];
    };
    for (int i = 0; i < size_; ++i) {
      const double scale = laws_.root_rho(i);
      const auto [own, jacobian] =
          linearise_law(current_.impulses[i] / scale, scale * current_.velocities[i],
                        laws_.friction(i), omega * std::sqrt(system_.stiffness(i)) / scale);
      residual[i] = own;
      keep(i, transposed({jacobian.x_column(0), jacobian.x_column(1), jacobian.x_column(2)}),
           transposed({jacobian.y_column(0), jacobian.y_column(1), jacobian.y_column(2)}));
    }
    if (context_.problem.laws != nullptr) {
      beyond_cones_.linearise(laws_, current_.impulses, current_.velocities, omega, residual);
      beyond_cones_.for_each_block(laws_, keep);
    }
    for (Vec3& own : residual) own = -own;
    system_.set_laws(x, y);
    residual_ = system_.set_residual(current_.imbalance, residual);
  }

  void multiply_beyond_cones(const CoupledSystem::Change& change, std::span<Vec3> product) const {
    if (context_.problem.laws == nullptr) return;
    std::vector<Vec3> velocities = change.velocities;
    for (int i = 0; i < size_; ++i)
      velocities[i] += delta_ / system_.stiffness(i) * change.impulses[i];
    beyond_cones_.multiply(laws_, change.impulses, velocities, 0, product);
  }

  /// The smoothing and the rough steps leave an open contact a trace of an impulse.
  [[nodiscard]] std::vector<Vec3> without_open_contacts() const {
    std::vector<Vec3> impulses = current_.impulses;
    const RowLaws* laws = context_.problem.laws;
    for (int c = 0; c < (laws != nullptr ? std::ssize(laws->contacts) : size_); ++c) {
      const Friction<double> friction = laws_.friction(c);
      const Vec3 pressed = impulses[c] - laws_.rho(c) * friction.modified(current_.velocities[c]);
      if (project_on_cone(pressed, friction.mu) != Vec3{}) continue;
      impulses[c] = {};
      if (laws != nullptr && laws->contacts[c].couple >= 0) impulses[laws->contacts[c].couple] = {};
    }
    return impulses;
  }

  /// About what a true product would find.
  [[nodiscard]] double expected_error() const {
    std::vector<Vec3> motions(bodies_.size());
    bodies_.respond_roughly(current_.imbalance, motions);
    Iterate expected{current_.impulses, current_.velocities};
    bodies_.gather(motions, expected.velocities);
    add_multiple(1, current_.velocities, expected.velocities);
    context_.judge(expected);
    return expected.error;
  }

  /// All contacts may open in the end.
  [[nodiscard]] double impulse_scale() const {
    return std::max(impulses_, tuning::split::least_impulses * first_residual_);
  }

  /// Takes at least one step. Returns whether it ends at what seems a solution.
  bool approach() {
    do {
      if (!std::isfinite(residual_) || stalled_ >= tuning::split::patience ||
          context_.report.iterations >= context_.last_iteration || !context_.has_time() ||
          !take_step())
        return false;
      stalled_ = residual_ < least_ / 2 ? 0 : stalled_ + 1;
      if (stalled_ == 0) least_ = residual_;
      // The merit alone would pass errors in the impulses that hardly move a stiff body.
      shortfall_ = std::max(
          residual_ / (std::max(accuracy_, tuning::split::min_residual) * impulse_scale()),
          std::sqrt(expected_error() / (tuning::split::expected_share * context_.tolerance)));
    } while (shortfall_ > 1);
    return true;
  }

  bool take_step() {
    const double before = residual_;
    const double reduction = std::max(
        reduction_,
        std::min(tuning::split::last_reduction / shortfall_, tuning::split::roughest_reduction));
    smoothing_ = tuning::split::smoothing * reduction *
                 (impulses_ > 0 ? std::min(before, impulses_) : before);
    linearise();
    const auto linear = system_.solve(reduction, [&](const auto& change, auto product) {
      multiply_beyond_cones(change, product);
    });
    if (!linear) return false;
    context_.count_newton_step(linear->iterations, linear->products);

    move(1);
    const double full = residual_;
    // Where the linearisation held, the next step may be solved further.
    const double misfit = std::max(0.0, full / before - linear->reduction);
    reduction_ = std::clamp(tuning::split::misfit_share * misfit, tuning::split::fine_reduction,
                            tuning::split::rough_reduction);
    const double highest =
        stalled_ < tuning::split::free_steps ? tuning::wild_growth * before : before;
    for (int halving = 1; halving <= tuning::max_halvings && residual_ >= highest; ++halving)
      move(-std::ldexp(1.0, -halving));
    delta_ = std::clamp(delta_ * (full < before ? tuning::delta_fall : tuning::delta_rise),
                        tuning::split::min_delta, tuning::split::max_delta);
    return true;
  }

  SolveContext& context_;
  CoupledSystem& system_;
  CoupledBodies& bodies_;
  const Communicator& ranks_;
  int size_;
  double root_rows_;
  double accuracy_;  ///< the residual that is wanted, over the impulses

  CoupledSystem::Change current_;  ///< with the motions counted from the last start_from()
  Merit laws_ = scaled_laws();
  LinearisedRows beyond_cones_;

  // Sizes, as CoupledSystem::set_residual() gives them:
  double impulses_ = 0;
  double residual_ = 0;
  double first_residual_ = 0;
  double least_ = unknown;
  double smoothing_ = 0;

  double shortfall_ = unknown;  ///< the residual over what is wanted
  double delta_ = tuning::split::first_delta;
  double reduction_ = tuning::split::rough_reduction;
  int stalled_ = 0;  ///< the steps since the residual fell to half its least
};

}  // namespace

void multigrid_newton(SolveContext& context, CoupledSystem& system, Iterate& best) {
  context.report.in_body_space = true;
  CoupledNewton(context, system).solve(best);
}

}  // namespace cairn
