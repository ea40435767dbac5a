#include "geometry/round/separation_pack.hpp"

#include <algorithm>

#include "core/simd/simd.hpp"

namespace cairn {
namespace {

using VectorLanes = Triple<SimdDouble>;
using LaneFlags = decltype(SimdDouble{} > 0);

/// From last step's direction, two or three plain Newton steps nearly always converge. Where they
/// do not, the guarded search takes over.
constexpr int plain_newton_steps = 4;

/// An ellipsoid in each lane, and its furthest point along a direction.
struct SupportLanes {
  std::array<VectorLanes, 3> spread{};
  SimdDouble extent{};
  SimdDouble per_extent{};
  VectorLanes arm{};

  [[gnu::always_inline]] void set(int lane, const Mat3& q) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) spread[i][j][lane] = q[i][j];
    }
  }
  [[nodiscard]] [[gnu::always_inline]] VectorLanes times(const VectorLanes& x) const {
    return {dot(spread[0], x), dot(spread[1], x), dot(spread[2], x)};
  }
  [[gnu::always_inline]] void look_along(const VectorLanes& n) {
    const VectorLanes stretched = times(n);
    extent = root(dot(n, stretched));
    per_extent = 1 / extent;
    arm = per_extent * stretched;
  }
  [[nodiscard]] [[gnu::always_inline]] VectorLanes shift(const VectorLanes& turn) const {
    return per_extent * (times(turn) - dot(arm, turn) * arm);
  }
  /// c² / h, where the square of the shortest radius c is at least det Q over Σ of its minors.
  [[nodiscard]] [[gnu::always_inline]] SimdDouble safe_depth() const {
    const auto minor = [&](int i, int j) {
      return spread[1][i] * spread[2][j] - spread[1][j] * spread[2][i];
    };
    const VectorLanes& top = spread[0];
    const SimdDouble minors =
        minor(1, 2) + top[0] * (spread[1][1] + spread[2][2]) - top[1] * top[1] - top[2] * top[2];
    return dot(top, {minor(1, 2), minor(2, 0), minor(0, 1)}) * per_extent / minors;
  }
};

bool all_lanes_hold(const LaneFlags& flags) {
  auto all = flags[0];
  for (int lane = 1; lane < simd_width; ++lane) all &= flags[lane];
  return all != 0;
}

/// The steps and tests are those of the guarded search, which explains them.
class SearchLanes {
 public:
  explicit SearchLanes(std::span<const SeparationQuery> queries) {
    for (int lane = 0; lane < simd_width; ++lane) {
      const SeparationQuery& query = queries[std::min<std::size_t>(lane, queries.size() - 1)];
      first_.set(lane, query.first->spread);
      second_.set(lane, query.second->spread);
      reach_[lane] = query.reach;
      for (int i = 0; i < 3; ++i) {
        offset_[i][lane] = query.first->centre[i] - query.second->centre[i];
        normal_[i][lane] = query.start[i];
      }
    }
  }

  /// Returns the lanes that it has the answer for.
  LaneFlags climb() {
    const SimdDouble excess = dot(normal_, normal_) - 1;
    const LaneFlags has_start = excess * excess < 1e-28;
    for (int step = 1;; ++step) {
      const LaneFlags is_stationary = find_turn();
      const LaneFlags is_distant = gap_ > reach_;
      const LaneFlags stays = is_stationary | is_distant | ~has_start;
      const VectorLanes sum = normal_ + turn_;
      const VectorLanes next = sum / root(dot(sum, sum));
      if (step == plain_newton_steps || all_lanes_hold(stays)) {
        const LaneFlags is_highest = -gap_ <= first_.safe_depth() + second_.safe_depth();
        for (int i = 0; i < 3; ++i) normal_[i] = is_distant ? normal_[i] : next[i];
        gap_ = is_distant ? gap_ : gap_ + gain_ / 2;
        first_.arm += first_.shift(turn_);
        return has_start & (is_distant | (is_stationary & is_highest));
      }
      for (int i = 0; i < 3; ++i) normal_[i] = stays ? normal_[i] : next[i];
    }
  }

  [[nodiscard]] Separation answer(int lane) const {
    const auto of = [&](const VectorLanes& v) { return Vec3{v[0][lane], v[1][lane], v[2][lane]}; };
    return {of(normal_), gap_[lane], of(first_.arm)};
  }

 private:
  /// Returns the lanes where the turn is so small that it is the last.
  [[gnu::always_inline]] LaneFlags find_turn() {
    const VectorLanes& n = normal_;
    first_.look_along(n);
    second_.look_along(n);
    const VectorLanes gradient = offset_ - first_.arm - second_.arm;
    gap_ = dot(n, offset_) - first_.extent - second_.extent;

    const SimdDouble zero{};
    const SimdDouble sign = n[2] < 0 ? zero - 1 : zero + 1;
    const VectorLanes mirror = VectorLanes{n[0], n[1], n[2] + sign} / (1 + sign * n[2]);
    const VectorLanes u = VectorLanes{zero + 1, zero, zero} - n[0] * mirror;
    const VectorLanes v = VectorLanes{zero, zero + 1, zero} - n[1] * mirror;
    const VectorLanes along_u = first_.shift(u) + second_.shift(u);
    const SimdDouble uu = dot(u, along_u) + gap_;
    const SimdDouble uv = dot(v, along_u);
    const SimdDouble vv = dot(v, first_.shift(v) + second_.shift(v)) + gap_;
    const SimdDouble slope_u = dot(u, gradient);
    const SimdDouble slope_v = dot(v, gradient);
    const SimdDouble determinant = uu * vv - uv * uv;
    turn_ = ((vv * slope_u - uv * slope_v) * u + (uu * slope_v - uv * slope_u) * v) / determinant;
    gain_ = dot(turn_, gradient);
    return (uu > 0) & (determinant > 0) & (dot(turn_, turn_) < last_turn_squared) &
           (gain_ < last_turn_squared * (first_.extent + second_.extent));
  }

  SupportLanes first_;
  SupportLanes second_;
  VectorLanes offset_;
  VectorLanes normal_;
  VectorLanes turn_;
  SimdDouble reach_{};
  SimdDouble gap_{};
  SimdDouble gain_{};
};

}  // namespace

void widest_separations(std::span<const SeparationQuery> queries, std::span<Separation> answers) {
  for (std::size_t first = 0; first < queries.size(); first += simd_width) {
    const auto pack =
        queries.subspan(first, std::min<std::size_t>(simd_width, queries.size() - first));
    SearchLanes search(pack);
    const LaneFlags is_found = search.climb();
    for (int lane = 0; lane < std::ssize(pack); ++lane) {
      const auto& [one, other, start, reach] = pack[lane];
      answers[first + lane] = is_found[lane] != 0
                                  ? search.answer(lane)
                                  : widest_separation(one->spread, other->spread,
                                                      one->centre - other->centre, start, reach);
    }
  }
}

}  // namespace cairn
