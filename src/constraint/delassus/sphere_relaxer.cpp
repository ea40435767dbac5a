#include "constraint/delassus/sphere_relaxer.hpp"

#include <algorithm>
#include <numeric>

#include "core/chunks.hpp"
#include "solver/friction_law.hpp"

namespace cairn {
namespace {

/// The packs of a batch share no sphere. A sweep takes them through each stage together, so that
/// the processor has other work while it waits for a root or a quotient.
constexpr int batch_packs = 4;
constexpr int batch_lanes = batch_packs * simd_width;

/// Gives out the lanes of batches, each in the first batch from some point on that has one free.
class LaneBook {
 public:
  /// Returns the batch times batch_lanes, plus the lane.
  int take(int earliest) {
    while (std::ssize(next_) <= earliest + 1) add_batch();
    int batch = earliest;
    while (next_[batch] != batch) batch = next_[batch] = next_[next_[batch]];
    if (batch + 1 == std::ssize(next_)) add_batch();
    if (++taken_[batch] == batch_lanes) next_[batch] = batch + 1;
    return batch * batch_lanes + taken_[batch] - 1;
  }

 private:
  void add_batch() {
    next_.push_back(static_cast<int>(next_.size()));
    taken_.push_back(0);
  }

  std::vector<int> next_;  ///< the batch itself if it has room, and otherwise a later one
  std::vector<int> taken_;
};

/// How the second sphere's numbers enter, beside the first's.
constexpr std::array<double, 8> second_signs{-1, -1, -1, 1, 1, 1, 0, 0};

/// The eight numbers of several spheres, each in a register.
using SphereLanes = std::array<SimdDouble, 8>;

/// Between that and the numbers as they lie in memory.
[[gnu::always_inline]] inline void transpose_squares(SphereLanes& lanes) {
#pragma GCC unroll 4
  for (int first = 0; first < 8; first += simd_width) {
    transpose(std::span<SimdDouble, simd_width>(&lanes[first], simd_width));
  }
}

[[gnu::always_inline]] inline Triple<SimdDouble> three_of(const SphereLanes& lanes, int first) {
  return {lanes[first], lanes[first + 1], lanes[first + 2]};
}

[[gnu::always_inline]] inline Triple<SimdDouble> cross_lanes(const Triple<SimdDouble>& a,
                                                             const Triple<SimdDouble>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

void SphereRelaxer::place_contacts() {
  const Tiling& tiling = rows_.tiling();
  const auto ends = rows_.ends();
  std::vector<int> earliest(bodies_.all().size());
  places_.resize(ends.size());
  first_packs_.assign(tiling.parts() + 1, 0);
  tiling.for_each_part([&](int part) {
    LaneBook book;
    int batches = 0;
    for (const int c : tiling.contacts_of(part))
      earliest[ends[c].first] = earliest[ends[c].second] = 0;
    for (const int c : tiling.contacts_of(part)) {
      int& first = earliest[ends[c].first];
      int& second = earliest[ends[c].second];
      places_[c] = book.take(std::max(first, second));
      first = second = places_[c] / batch_lanes + 1;
      batches = std::max(batches, first);
    }
    first_packs_[part + 1] = batch_packs * batches;
  });
  std::partial_sum(first_packs_.begin(), first_packs_.end(), first_packs_.begin());
}

void SphereRelaxer::fill_packs(int part, const RelaxationStart& start) {
  Pack idle;
  for (auto& side : idle.spheres) side.fill(static_cast<int>(bodies_.all().size()) + part);
  std::fill(packs_.begin() + first_packs_[part], packs_.begin() + first_packs_[part + 1], idle);
  for (const int c : rows_.tiling().contacts_of(part)) {
    places_[c] += first_packs_[part] * simd_width;
    Pack& pack = packs_[places_[c] / simd_width];
    const int lane = places_[c] % simd_width;
    const Mat3 frame = rows_.frame(c);
    const Vec3 impulse = transpose_times(frame, start.impulses[c]);
    const Vec3 velocity = transpose_times(frame, start.velocities[c]);
    for (int i = 0; i < 3; ++i) {
      pack.normal[i][lane] = frame[2][i];
      pack.impulse[i][lane] = impulse[i];
      pack.velocity[i][lane] = velocity[i];
    }
    pack.friction[lane] = start.friction[c];
    pack.step[lane] = start.steps[c];
    const auto [first, second] = rows_.ends()[c];
    pack.spheres[0][lane] = first;
    if (second != first) pack.spheres[1][lane] = second;
  }
}

void SphereRelaxer::start(const RelaxationStart& start, bool has_other_ranks) {
  de_saxce_factor_ = start.de_saxce_factor;
  lambda_ = start.lambda;
  const Tiling& tiling = rows_.tiling();
  const auto count = static_cast<int>(bodies_.all().size());
  spheres_.resize(count + tiling.parts());
  for_each_index(std::ssize(spheres_), min_threaded_contacts, [&](int b) {
    spheres_[b] = {};
    if (b >= count) return;
    spheres_[b].numbers[inverse_mass] =
        std::max(1, ghosts_.sharers(b)) / bodies_.all()[b].prototype->inertia().mass;
  });
  shared_.clear();
  for (int b = 0; b < count && has_other_ranks; ++b) {
    if (ghosts_.sharers(b) > 1) shared_.push_back({b});
  }
  if (has_other_ranks) nodal_.assign(bodies_.node_count() + 1, {});

  place_contacts();
  packs_.resize(first_packs_.back());
  tiling.for_each_part([&](int part) { fill_packs(part, start); });
}

[[gnu::always_inline]] inline void SphereRelaxer::step(const Pack& pack, Trial& trial) const {
  SphereLanes sum;  // v₁ − v₂ and s₁ + s₂
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) {
    const int lane = k % simd_width;
    const auto numbers = [&](int side) {
      return load_lanes(&spheres_[pack.spheres[side][lane]].numbers[k - lane]);
    };
    sum[k] = numbers(0) + load_lanes(&second_signs[k - lane]) * numbers(1);
  }
  transpose_squares(sum);
  const Triple<SimdDouble>& n = pack.normal;
  const Triple<SimdDouble> u = pack.velocity + three_of(sum, 0) + cross_lanes(n, three_of(sum, 3));
  const Triple<SimdDouble> z = pack.impulse - pack.step * u;
  trial.normal = dot(z, n);
  trial.sideways = z - trial.normal * n;
  if (de_saxce_factor_ > 0) trial.slip = u - dot(u, n) * n;
}

/// This is project_on_cone(), with one division. The tangential part keeps its direction.
[[gnu::always_inline]] inline void SphereRelaxer::project(const Pack& pack, Trial& trial) const {
  const SimdDouble& mu = pack.friction;
  SimdDouble normal = trial.normal;
  if (de_saxce_factor_ > 0) normal -= pack.step * mu * root(dot(trial.slip, trial.slip));
  const SimdDouble length = root(dot(trial.sideways, trial.sideways)) + 1e-150;
  const SimdDouble over_length = (normal + mu * length) / ((1 + mu * mu) * length);
  const auto sticks = length <= mu * normal;
  const SimdDouble zero{};
  trial.shrink = over_length <= 0 ? zero : (sticks ? zero + 1 : mu * over_length);
  trial.normal = over_length <= 0 ? zero : (sticks ? normal : over_length * length);
}

[[gnu::always_inline]] inline void SphereRelaxer::push(Pack& pack, const Trial& trial) {
  Sphere* const spheres = spheres_.data();
  const Triple<SimdDouble> change =
      (SimdDouble{} + lambda_) *
      (trial.shrink * trial.sideways + trial.normal * pack.normal - pack.impulse);
  pack.impulse += change;
  const Triple<SimdDouble> turn = (SimdDouble{} + 2.5) * cross_lanes(change, pack.normal);
  SphereLanes lanes{change[0], change[1], change[2],    turn[0],
                    turn[1],   turn[2],   SimdDouble{}, SimdDouble{}};
  transpose_squares(lanes);
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) {
    const int lane = k % simd_width;
    const auto add = [&](int side, const SimdDouble& impulse) {
      auto& numbers = spheres[pack.spheres[side][lane]].numbers;
      store_lanes(&numbers[k - lane],
                  load_lanes(&numbers[k - lane]) + numbers[inverse_mass] * impulse);
    };
    add(0, lanes[k]);
    add(1, load_lanes(&second_signs[k - lane]) * lanes[k]);
  }
}

/// The spheres lie anywhere in memory, where the processor cannot foresee them.
[[gnu::always_inline]] inline void SphereRelaxer::prefetch(const Pack& next,
                                                           const Pack& later) const {
  for (const auto& side : next.spheres) {
    for (const int sphere : side) __builtin_prefetch(&spheres_[sphere]);
  }
  const auto* bytes = reinterpret_cast<const char*>(&later);
  for (std::size_t at = 0; at < sizeof(Pack); at += 64) __builtin_prefetch(bytes + at);
}

void SphereRelaxer::sweep_part(int part, bool backwards) {
  const std::ptrdiff_t batches = (first_packs_[part + 1] - first_packs_[part]) / batch_packs;
  const auto batch_at = [&](std::ptrdiff_t turn) {
    turn = std::min(turn, batches - 1);
    return &packs_[first_packs_[part] + batch_packs * (backwards ? batches - 1 - turn : turn)];
  };
  std::array<Trial, batch_packs> trials;
  for (std::ptrdiff_t turn = 0; turn < batches; ++turn) {
    Pack* const batch = batch_at(turn);
#pragma GCC unroll 1
    for (int p = 0; p < batch_packs; ++p) step(batch[p], trials[p]);
    for (int p = 0; p < batch_packs; ++p) project(batch[p], trials[p]);
#pragma GCC unroll 1
    for (int p = 0; p < batch_packs; ++p) {
      prefetch(batch_at(turn + 1)[p], batch_at(turn + 2)[p]);
      push(batch[p], trials[p]);
    }
  }
}

void SphereRelaxer::sweep(bool backwards) {
  rows_.tiling().for_each_part([&](int part) { sweep_part(part, backwards); }, backwards);
  if (!nodal_.empty()) exchange_changes();
}

/// Each rank has seen a sphere that k share as k times lighter, so the true change is the mean.
void SphereRelaxer::exchange_changes() {
  const auto changes_of = [&](const Shared& shared) {
    return flat(bodies_.all()[shared.body].all_of(nodal_));
  };
  for (const Shared& shared : shared_) {
    const double share = 1.0 / ghosts_.sharers(shared.body);
    const auto changes = changes_of(shared);
    for (int k = 0; k < inverse_mass; ++k) {
      changes[k] = share * (spheres_[shared.body].numbers[k] - shared.agreed.numbers[k]);
    }
  }
  ghosts_.add_to_owners(nodal_);
  ghosts_.copy_to_ghosts(nodal_);
  for (Shared& shared : shared_) {
    const auto changes = changes_of(shared);
    for (int k = 0; k < inverse_mass; ++k) {
      spheres_[shared.body].numbers[k] = shared.agreed.numbers[k] += changes[k];
    }
  }
}

void SphereRelaxer::read_impulses(std::span<Vec3> impulses) const {
  for_each_index(std::ssize(impulses), min_threaded_contacts, [&](int c) {
    const Triple<SimdDouble>& impulse = packs_[places_[c] / simd_width].impulse;
    const int lane = places_[c] % simd_width;
    impulses[c] = rows_.frame(c) * Vec3{impulse[0][lane], impulse[1][lane], impulse[2][lane]};
  });
}

void SphereRelaxer::release() {
  spheres_ = std::vector<Sphere>();
  packs_ = std::vector<Pack>();
  places_ = std::vector<int>();
}

}  // namespace cairn
