#include "body/iterated/iterated_solid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/algebra/inner_product.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {
namespace {

/// Of the forces that are left out of balance, over those of the elements.
constexpr double tolerated_residual = 1e-4;

/// A line search ends where the energy's slope is within this share of that at its start.
constexpr double level_slope = 0.5;
constexpr int max_line_points = 6;
constexpr int max_backtracks = 20;
/// A share of the stress that has made A indefinite this often in a step is passed over. Without
/// its tension the tangent is too soft, so it is still tried now and then.
constexpr int max_refusals = 2;
constexpr int passes_between_tries = 3;

}  // namespace

IteratedSolid::IteratedSolid(const MaterialMesh& mesh, Sharers sharers)
    : mesh_(&mesh),
      sharers_(sharers),
      history_(mesh.point_starts().back()),
      start_(mesh.node_count()),
      rest_{start_, start_} {}

void IteratedSolid::begin(const StepContext& step, StepWeights weights, double temperature,
                          std::span<const Vec3> start, std::span<const Vec3> before) {
  is_elastic_ =
      is_elastic_ && weights.damping == weights_.damping && weights.stiffness == weights_.stiffness;
  length_ = step.length;
  is_static_ = step.is_static;
  weights_ = weights;
  next_temperature_ = temperature;
  stressed_.clear();
  guess_.assign(start.begin(), start.end());
  for (std::size_t i = 0; i < guess_.size() && !is_static_; ++i) guess_[i] += start[i] - before[i];
}

Vec3 IteratedSolid::taken(const SolidForces& forces, int node) const {
  return is_static_ ? forces.nodal[node] : 0.5 * forces.nodal[node] + forces.damped[node] / length_;
}

double IteratedSolid::taken_along(const SolidForces& forces, std::span<const Vec3> change) const {
  double sum = 0;
  for (int i = 0; i < std::ssize(change); ++i) sum += dot(taken(forces, i), change[i]);
  return sharers_.sum(sum);
}

std::vector<Vec3> IteratedSolid::stiffness_times(std::span<const Vec3> change) const {
  std::vector<Vec3> product(change.size());
  mesh_->pattern().multiply(tangent_, change, product);
  for (Vec3& force : product) force = (is_static_ ? 1 : 2) / (length_ * length_) * force;
  return product;
}

bool IteratedSolid::evaluate(std::span<const Vec3> displacements,
                             const MaterialMesh::Request& request, SolidForces& forces) const {
  return !sharers_.any(!mesh_->evaluate(state_at(displacements), request, forces));
}

bool IteratedSolid::evaluate_along(std::span<const Vec3> change, double share, bool dilatation,
                                   SolidForces& forces) const {
  std::vector<Vec3> place = guess_;
  add_multiple(share, change, place);
  return evaluate(place, {.dilatation = dilatation}, forces);
}

const char* IteratedSolid::linearise(std::span<const Vec3> coasted, const Factorise& factorise,
                                     std::span<Vec3> forces) {
  const bool is_small = mesh_->measure() == StrainMeasure::small;
  tangent_.resize(mesh_->pattern().columns.size());
  MaterialMesh::Request request{.tangent = tangent_, .weights = weights_};
  const bool tries_all = ++passes_ % (passes_between_tries + 1) == 0;
  for (int level = 0; level < 2 && refusals_[level] >= max_refusals && !tries_all; ++level)
    request.stress_weight -= 0.5;
  const auto yields = [&] { return sharers_.any(guessed_.plastic_work > 0); };
  if (!is_elastic_ || !evaluate(guess_, {}, guessed_) || yields()) {
    if (!evaluate(guess_, request, guessed_)) {
      if (!is_static_) guess_ = start_;
      if (is_static_ || !evaluate(guess_, request, guessed_)) return inverted;
    }
    is_elastic_ = is_small && !yields();
  }
  // Near buckling, or where only contact prevents that, the stress makes A indefinite. The
  // iteration converges with less of it, if more slowly.
  while (!is_elastic_ && !factorise(tangent_)) {
    if (is_small || request.stress_weight == 0) return indefinite;
    ++refusals_[request.stress_weight == 1 ? 0 : 1];
    request.stress_weight -= 0.5;
    (void)evaluate(guess_, request, guessed_);
  }
  if (request.stress_weight == 1) refusals_ = {};
  is_trying_statics_ = is_static_;
  force_scale_ = std::sqrt(sharers_.sum(guessed_.square + mesh_->negligible_square()));

  std::vector<Vec3> change(coasted.begin(), coasted.end());
  add_multiple(-1, guess_, change);
  change = stiffness_times(change);
  for (int i = 0; i < std::ssize(forces); ++i) {
    forces[i] = taken(guessed_, i) + change[i];
    if (!is_static_) forces[i] += rest_.nodal[i] - taken(rest_, i);
  }
  return nullptr;
}

StepReview IteratedSolid::review(std::span<const Vec3> end, const Inertia& inertia) {
  std::vector<Vec3> change(end.begin(), end.end());
  add_multiple(-1, guess_, change);
  StepReview found;
  SolidForces there;
  for (int tries = 0; !evaluate_along(change, found.share, true, there); ++tries) {
    if (tries == max_backtracks) return {std::numeric_limits<double>::infinity(), 0};
    found.share /= 2;
  }

  const std::vector<Vec3> linear = stiffness_times(change);
  std::array sums{0.0, 0.0, inner_product(change, linear), inertia(change),
                  std::max(there.square, rest_.square) + mesh_->negligible_square()};
  auto& [square, overshoot, stiffness, mass, scale] = sums;
  for (int i = 0; i < std::ssize(change); ++i) {
    const Vec3 residual = taken(there, i) - taken(guessed_, i) - found.share * linear[i];
    square += squared_norm(residual);
    overshoot += dot(residual, change[i]);
  }
  sharers_.add_up(sums);
  mass *= (is_static_ ? 1 : 2) / (length_ * length_);
  found.misfit = found.share < 1 ? std::numeric_limits<double>::infinity()
                                 : std::sqrt(square / scale) / tolerated_residual;
  const double descent = stiffness + mass;
  if (found.misfit > 1 && descent > 0 && overshoot > (1 - found.share + level_slope) * descent)
    found.share = search_line(change, found.share, descent, mass);
  add_multiple(found.share, change, guess_);
  return found;
}

/// The slope is that of the energy with the contacts' forces held. It leaves out the mean stress:
/// a straight step changes the volume by its square, which the next iteration mends at once, and
/// which would otherwise hold rubber to tiny steps.
double IteratedSolid::search_line(std::span<const Vec3> change, double share, double descent,
                                  double inertia) const {
  SolidForces there;
  const auto force_at = [&](double s) {
    return evaluate_along(change, s, false, there) ? taken_along(there, change)
                                                   : std::numeric_limits<double>::infinity();
  };
  const double start = force_at(0) + descent;
  std::array low{0.0, -descent};  // a share, and the slope there
  std::array high{share, 0.0};
  for (int point = 0; point < max_line_points; ++point) {
    const double slope = force_at(share) + share * inertia - start;
    if (slope < level_slope * descent && (point == 0 || slope > -level_slope * descent)) break;
    (slope > 0 ? high : low) = {share, slope};
    share = std::lerp(low[0], high[0], std::clamp(low[1] / (low[1] - high[1]), 0.2, 0.8));
  }
  return share;
}

bool IteratedSolid::commit(std::span<const Vec3> end) {
  SolidForces reached;
  if (!evaluate(end, {.history = history_}, reached)) return false;
  const double warming = next_temperature_ - temperature_;
  const double damped_heat = is_static_ ? 0 : warming * (reached.damped_heat - rest_.damped_heat);
  double stress_work = 0;
  double damped_work = 0;
  for (std::size_t i = 0; i < end.size() && !is_static_; ++i) {
    stress_work += dot(end[i] - start_[i], rest_.nodal[i] + reached.nodal[i]) / 2;
    damped_work += dot(end[i] - start_[i], reached.damped[i] - rest_.damped[i]);
  }
  const double heat = warming * (rest_.heat + reached.heat) / 2;
  work_ = {.plastic = reached.plastic_work,
           .heat = heat + damped_heat / length_,
           .damping = (damped_work + damped_heat) / length_};
  if (!is_static_) {
    work_.surplus =
        reached.energy - rest_.energy + work_.plastic - stress_work - heat - work_.damping;
  }
  temperature_ = next_temperature_;
  come_to_rest(end);
  return true;
}

/// The forces come from the new history, as they would after a restart.
void IteratedSolid::come_to_rest(std::span<const Vec3> displacements) {
  next_temperature_ = temperature_;
  is_trying_statics_ = false;
  refusals_ = {};
  passes_ = 0;
  stressed_.clear();
  start_.assign(displacements.begin(), displacements.end());
  (void)mesh_->evaluate(state_at(start_), {}, rest_);
}

const MaterialMesh::Stresses& IteratedSolid::stresses_at(
    std::span<const Vec3> displacements) const {
  if (stressed_.empty() || !std::ranges::equal(stressed_, displacements)) {
    stressed_.assign(displacements.begin(), displacements.end());
    stresses_ = mesh_->stresses(state_at(displacements));
  }
  return stresses_;
}

void IteratedSolid::pack(std::vector<Vec3>& state) const {
  state.emplace_back(temperature_, 0, 0);
  if (!mesh_->may_yield()) return;
  for (const MaterialHistory& point : history_) point.pack(state);
}

void IteratedSolid::unpack(std::span<const Vec3> state, std::span<const Vec3> displacements) {
  temperature_ = state[0][0];
  for (std::size_t p = 0; p < history_.size() && mesh_->may_yield(); ++p)
    history_[p] = MaterialHistory::of(state.subspan(1), p);
  come_to_rest(displacements);
}

}  // namespace cairn
