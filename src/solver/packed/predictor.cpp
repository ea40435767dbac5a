#include "solver/packed/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/threads.hpp"

namespace cairn {
namespace {

constexpr int min_threaded_loads = 512;

/// The sweeps within which the merit must halve. An impulse needs more to cross a larger heap.
int sweeps_to_halve(double contacts) { return static_cast<int>(40 * std::cbrt(contacts)); }

/// Where a body has far more contacts than freedoms, whole steps shake it, and each undoes much of
/// the others.
constexpr int max_uncrowded = 16;

/// The share of its own best step that a contact takes.
SimdFloat relaxation_in(const SimdFloat& crowd) {
  const SimdFloat share = root(max_uncrowded / crowd);
  return share < 0.62F ? SimdFloat{} + 0.62F : (share < 1 ? share : SimdFloat{} + 1);
}

/// Momentum would feed that shaking, which Anderson's method damps. Collective.
bool is_crowded(const Colouring& colouring, const ContactProblem& problem) {
  constexpr double max_share = 0.01;
  std::array counts{0.0, static_cast<double>(problem.size())};
  for (int c = 0; c < problem.size(); ++c)
    counts[0] += colouring.crowd_of(c) > max_uncrowded ? 1 : 0;
  problem.delassus.ranks().sum_each(counts);
  return counts[0] > max_share * counts[1];
}

[[gnu::always_inline]] inline SimdFloat length_of(const SimdFloat& x, const SimdFloat& y) {
  return root(x * x + y * y);
}

}  // namespace

void Predictor::load(const SolveContext& context, const Iterate& start, int pack) {
  Pack& to = packs_[pack] = {};
  Triple<SimdFloat> impulse;
  Triple<SimdFloat> on;   // the diagonal of ρ W_αα
  Triple<SimdFloat> off;  // its entries 01, 12 and 20
  SimdFloat crowd = SimdFloat{} + 1;
  const double unit = 1 / context.merit.typical_velocity();
  for (int lane = 0; lane < float_lanes; ++lane) {
    const int c = delassus_->colouring().lanes()[pack * float_lanes + lane];
    if (c < 0) break;
    const double scale = context.merit.root_rho(c);
    to.scale[lane] = static_cast<float>(scale);
    to.friction[lane] = static_cast<float>(context.problem.friction[c]);
    crowd[lane] = static_cast<float>(delassus_->colouring().crowd_of(c));
    const Mat3 block = context.problem.delassus.sweep_block(c);
    for (int i = 0; i < 3; ++i) {
      on[i][lane] = static_cast<float>(scale * scale * block[i][i]);
      off[i][lane] = static_cast<float>(scale * scale * block[i][(i + 1) % 3]);
      impulse[i][lane] = static_cast<float>(unit / scale * start.impulses[c][i]);
      to.velocity[i][lane] = static_cast<float>(unit * scale * start.velocities[c][i]);
    }
  }
  std::ranges::copy(impulse.components, &point_[3 * pack]);

  // The greater eigenvalue of the tangential block.
  const SimdFloat tangential = (on[0] + on[1]) / 2 + length_of((on[0] - on[1]) / 2, off[0]);
  const SimdFloat relaxation = relaxation_in(crowd);
  const SimdFloat lightness = (on[0] + on[1] + on[2]) / 3;  // 1, unless ranks share the bodies
  to.change_weight = lightness / (relaxation * relaxation);
  to.normal_step = to.scale > 0 ? relaxation / on[2] : SimdFloat{};
  to.tangent_step = to.scale > 0 ? relaxation / tangential : SimdFloat{};
  to.coupling = {off[2], off[1]};
}

void Predictor::unload(const SolveContext& context, int pack, std::span<Vec3> impulses) const {
  const double unit = 1 / context.merit.typical_velocity();
  for (int lane = 0; lane < float_lanes; ++lane) {
    const int c = delassus_->colouring().lanes()[pack * float_lanes + lane];
    if (c < 0) break;
    const double scale = context.merit.root_rho(c) / unit;
    for (int i = 0; i < 3; ++i) impulses[c][i] = scale * point_[3 * pack + i][lane];
  }
}

/// Each contact takes the normal impulse that closes it, and then a step against its slip, within
/// the disc that this allows. The packs take each stage together, which hides its latency.
template <class Take>
SimdFloat Predictor::visit(const Colouring::Batch& batch, const Take& take) {
  SimdFloat* const impulses = &point_[3 * batch.first_pack];
  const Pack* const packs = &packs_[batch.first_pack];
  PackedDelassus::BatchVectors work;  // NOLINT(*-member-init): to clear it would take as long
  SimdFloat squares{};

  delassus_->gather(batch, states(), work);
  for (int p = 0; p < batch.packs; ++p) {
    const Pack& pack = packs[p];
    SimdFloat* const r = impulses + 3 * p;
    Triple<SimdFloat> u =
        pack.velocity + pack.scale * Triple<SimdFloat>{work[p][0], work[p][1], work[p][2]};
    if (is_convex_) u[2] -= pack.friction * length_of(u[0], u[1]);
    const SimdFloat pushed = r[2] - pack.normal_step * u[2];
    const SimdFloat normal = pushed > 0 ? pushed : SimdFloat{};
    const SimdFloat x = r[0] - pack.tangent_step * (u[0] + pack.coupling[0] * (normal - r[2]));
    const SimdFloat y = r[1] - pack.tangent_step * (u[1] + pack.coupling[1] * (normal - r[2]));
    const SimdFloat share = pack.friction * normal / (length_of(x, y) + 1e-18F);
    const SimdFloat shrink = share < 1 ? share : SimdFloat{} + 1;
    const Triple<SimdFloat> next{shrink * x, shrink * y, normal};
    for (int i = 0; i < 3; ++i) {
      const SimdFloat change = next[i] - r[i];
      const SimdFloat residual = pack.change_weight * change;
      squares += residual * residual;
      r[i] = take(3 * (batch.first_pack + p) + i, next[i], change, residual);
      work[p][i] = pack.scale * change;
    }
  }
  delassus_->push(batch, work, states());
  return squares;
}

template <class Take>
double Predictor::sweep(const Take& take) {
  delassus_->note_shared(states());
  delassus_->tiling().for_each_part([&](int part) {
    SimdFloat squares{};
    for (const Colouring::Batch& batch : delassus_->colouring().batches_of(part))
      squares += visit(batch, take);
    squares_[part] = sum_of(squares);
  });
  delassus_->reconcile(states());
  return std::accumulate(squares_.begin(), squares_.end(), 0.0);
}

double Predictor::sweep_after_anderson(const Communicator& ranks, bool is_first) {
  if (is_first) {
    anderson_.begin(static_cast<int>(point_.size()), impulse_count());
  } else {
    anderson_.combine(point_);
  }
  SimdFloat* const changes = anderson_.change().data();
  sweep([changes](int index, const SimdFloat& impulse, const SimdFloat& /*change*/,
                  const SimdFloat& residual) {
    changes[index] = residual;
    return impulse;
  });
  return anderson_.take_change(ranks);
}

double Predictor::sweep_with_momentum(const Communicator& ranks, bool is_first) {
  if (is_first) momentum_.begin(impulse_count(), delassus_->state_size());
  const double squares = ranks.sum(sweep(
      [this](int index, const SimdFloat& impulse, const SimdFloat& change,
             const SimdFloat& /*residual*/) { return momentum_.past(index, impulse, change); }));
  momentum_.carry(states());
  momentum_.note(squares);
  return squares;
}

int Predictor::predict(PackedDelassus& delassus, SolveContext& context, const Iterate& start,
                       const Goal& goal, std::span<Vec3> impulses) {
  delassus_ = &delassus;
  is_convex_ = context.merit.model() == FrictionModel::convex;
  const int packs = delassus.colouring().packs();
  packs_.resize(packs);
  squares_.resize(delassus.tiling().parts());
  point_.resize(impulse_count() + delassus.state_size());
  std::ranges::fill(states(), SimdFloat{});
  for_each_index(packs, min_threaded_loads, [&](int p) { load(context, start, p); });

  const Communicator& ranks = context.problem.delassus.ranks();
  const bool has_momentum = !is_crowded(delassus.colouring(), context.problem);
  const double closing = context.merit.closing_rows();
  const int sweeps_allowed = sweeps_to_halve(closing);
  double mark = std::numeric_limits<double>::infinity();
  int sweeps = 1;
  for (int deadline = sweeps_allowed;; ++sweeps) {
    const double squares = has_momentum ? sweep_with_momentum(ranks, sweeps == 1)
                                        : sweep_after_anderson(ranks, sweeps == 1);
    ++context.report.matvecs;
    const double merit = squares / closing;
    if (merit < mark / 2) {
      mark = merit;
      deadline = sweeps + sweeps_allowed;
    }
    if (!(merit > goal.merit) || sweeps >= deadline || sweeps >= goal.max_sweeps) break;
  }
  if (has_momentum) momentum_.end(std::span(point_).first(impulse_count()));
  for_each_index(packs, min_threaded_loads, [&](int p) { unload(context, p, impulses); });
  return sweeps;
}

}  // namespace cairn
