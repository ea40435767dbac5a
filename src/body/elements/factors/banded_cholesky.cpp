#include "body/elements/factors/banded_cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "core/mat3.hpp"
#include "core/simd/simd.hpp"

namespace cairn {
namespace {

Band band_along(int axis, const NodeGraph& graph, std::span<const Vec3> nodes) {
  Band band;
  band.order.resize(nodes.size());
  std::iota(band.order.begin(), band.order.end(), 0);
  std::ranges::sort(band.order, {}, [&](int node) {
    const Vec3& x = nodes[node];
    return std::tuple(x[axis], x[(axis + 1) % 3], x[(axis + 2) % 3], node);
  });
  const std::vector<int> places = places_in(band.order);
  for (const int node : band.order) {
    int first = places[node];
    for (const int other : graph[node]) first = std::min(first, places[other]);
    band.firsts.push_back(first);
    band.blocks += places[node] - first;
  }
  return band;
}

/// L⁻¹ for the block L Lᵀ, if that is positive definite. Only its lower triangle is read.
std::optional<Mat3> inverse_factor(const Mat3& block) {
  const double x = 1 / std::sqrt(block[0][0]);
  const double yx = block[1][0] * x;
  const double zx = block[2][0] * x;
  const double y = 1 / std::sqrt(block[1][1] - yx * yx);
  const double zy = (block[2][1] - zx * yx) * y;
  const double z = 1 / std::sqrt(block[2][2] - zx * zx - zy * zy);
  if (!std::isfinite(x + y + z)) return std::nullopt;
  return Mat3{Vec3{x, 0, 0}, Vec3{-yx * x * y, y, 0},
              Vec3{(zy * yx * y - zx) * x * z, -zy * y * z, z}};
}

/// A held unknown keeps its place, with the row and the column of the identity.
class BandedCholesky final : public Cholesky {
 public:
  BandedCholesky(const MatrixPattern& pattern, const Band& band)
      : order_(band.order), diagonal_(order_.size()), work_(3 * order_.size() + simd_width) {
    std::size_t offset = 0;
    for (int i = 0; i < std::ssize(order_); ++i) {
      const int begin = 3 * band.firsts[i] / simd_width * simd_width;
      const int end = pack_count(3 * i) * simd_width;
      strips_.push_back({band.firsts[i], begin, end, offset});
      offset += 3 * (end - begin);
    }
    lower_.resize(offset);

    const std::vector<int> places = places_in(order_);
    for (int row = 0; row < pattern.size(); ++row) {
      const int i = places[row / 3];
      if (pattern.is_held(row)) held_.push_back(3 * i + row % 3);
      pattern.for_each_free_entry(row, [&](std::size_t entry, int column) {
        const int j = places[column / 3];
        if (j < i) to_lower_.push_back({entry, strips_[i].index(row % 3, 3 * j + column % 3)});
        if (j == i) to_diagonal_.push_back({entry, 9UL * i + 3 * (row % 3) + column % 3});
      });
    }
  }

  /// L_ij = (A_ij − Σ L_ik L_jkᵀ) L_jj⁻ᵀ over k < j, in blocks of 3×3.
  bool factorise(std::span<const double> values) override {
    load(values);
    for (int i = 0; i < std::ssize(strips_); ++i) {
      const Strip& strip = strips_[i];
      for (int j = strip.first_node; j < i; ++j) {
        const Mat3 known = product(strip, strips_[j]);
        for (int axis = 0; axis < 3; ++axis) {
          double* entries = &lower_[strip.index(axis, 3 * j)];
          const Vec3 row = diagonal_[j] * (Vec3{entries[0], entries[1], entries[2]} - known[axis]);
          std::ranges::copy(row.components, entries);
        }
      }
      const auto inverse = inverse_factor(diagonal_[i] - product(strip, strip));
      if (!inverse) return false;
      diagonal_[i] = *inverse;
    }
    return true;
  }

  void solve(std::span<const Vec3> rhs, std::span<Vec3> x) const override {
    constexpr std::size_t min_together = 4;
    while (rhs.size() >= min_together * order_.size()) {
      const std::size_t done = rhs.size() > simd_width * order_.size() ? solve_together<3>(rhs, x)
                                                                       : solve_together<1>(rhs, x);
      rhs = rhs.subspan(done);
      x = x.subspan(done);
    }
    const auto ordered = triples(work_);
    for (std::size_t first = 0; first < rhs.size(); first += order_.size()) {
      for (std::size_t i = 0; i < order_.size(); ++i) ordered[i] = rhs[first + order_[i]];
      std::fill(work_.end() - simd_width, work_.end(), 0.0);
      for (const int unknown : held_) work_[unknown] = 0;
      solve_lower();
      solve_upper();
      for (std::size_t i = 0; i < order_.size(); ++i) x[first + order_[i]] = ordered[i];
    }
  }

  [[nodiscard]] std::size_t entries() const override { return lower_.size(); }

 private:
  /// A node's three rows of L, left of its diagonal block. Zeros pad them to whole registers, so
  /// that no loop has a remainder.
  struct Strip {
    int first_node;
    int begin;  ///< column
    int end;
    std::size_t offset;

    [[nodiscard]] std::size_t index(int axis, int column) const {
      return offset + axis * (end - begin) + (column - begin);
    }
  };

  struct Copy {
    std::size_t from;
    std::size_t to;
  };

  void load(std::span<const double> values) {
    std::ranges::fill(lower_, 0.0);
    std::ranges::fill(diagonal_, Mat3{});
    for (const auto [from, to] : to_lower_) lower_[to] += values[from];
    for (const auto [from, to] : to_diagonal_) {
      diagonal_[to / 9][static_cast<int>(to / 3 % 3)][static_cast<int>(to % 3)] += values[from];
    }
    for (const int unknown : held_) diagonal_[unknown / 3][unknown % 3][unknown % 3] = 1;
  }

  [[nodiscard]] SimdDouble lanes(const Strip& strip, int axis, int column) const {
    return load_lanes(&lower_[strip.index(axis, column)]);
  }

  /// late · earlyᵀ
  [[nodiscard]] Mat3 product(const Strip& late, const Strip& early) const {
    std::array<std::array<SimdDouble, 3>, 3> sums{};
    for (int k = std::max(late.begin, early.begin); k < early.end; k += simd_width) {
      for (int a = 0; a < 3; ++a) {
        for (int b = 0; b < 3; ++b) sums[a][b] += lanes(late, a, k) * lanes(early, b, k);
      }
    }
    Mat3 result;
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) result[a][b] = sum_of(sums[a][b]);
    }
    return result;
  }

  void solve_lower() const {
    const auto y = triples(work_);
    for (std::size_t i = 0; i < strips_.size(); ++i) {
      const Strip strip = strips_[i];
      std::array<SimdDouble, 3> sums{};
      for (int k = strip.begin; k < strip.end; k += simd_width) {
        for (int a = 0; a < 3; ++a) sums[a] += lanes(strip, a, k) * load_lanes(&work_[k]);
      }
      y[i] = diagonal_[i] * (y[i] - Vec3{sum_of(sums[0]), sum_of(sums[1]), sum_of(sums[2])});
    }
  }

  void solve_upper() const {
    const auto x = triples(work_);
    const double* lower = lower_.data();
    double* rest = work_.data();
    for (auto i = std::ssize(strips_) - 1; i >= 0; --i) {
      const Strip strip = strips_[i];
      const Vec3 known = transpose_times(diagonal_[i], x[i]);
      // The nearest columns go first, as the next node waits for them.
      for (int k = strip.end - simd_width; k >= strip.begin; k -= simd_width) {
        SimdDouble sum = load_lanes(rest + k);
        for (int a = 0; a < 3; ++a) sum -= known[a] * load_lanes(lower + strip.index(a, k));
        store_lanes(rest + k, sum);
      }
      x[i] = known;
    }
  }

  /// One unknown of several vectors, with a lane for each.
  template <int Packs>
  using Lanes = std::array<SimdDouble, Packs>;

  /// Solves for as many of the first vectors as have lanes, and reads L once for them all. Returns
  /// their length.
  template <int Packs>
  [[nodiscard]] std::size_t solve_together(std::span<const Vec3> rhs, std::span<Vec3> x) const {
    const std::size_t nodes = order_.size();
    const std::size_t count = std::min<std::size_t>(Packs * simd_width, rhs.size() / nodes);
    std::vector<Lanes<Packs>> y(3 * nodes);
    std::size_t first = nodes;  // before which all are zero
    for (std::size_t v = 0; v < count; ++v) {
      for (std::size_t i = 0; i < nodes; ++i) {
        const Vec3& given = rhs[v * nodes + order_[i]];
        if (given == Vec3{}) continue;
        first = std::min(first, i);
        for (int a = 0; a < 3; ++a) y[3 * i + a][v / simd_width][v % simd_width] = given[a];
      }
    }
    for (const int unknown : held_) y[unknown] = {};
    for (auto i = static_cast<int>(first); i < std::ssize(order_); ++i)
      eliminate<Packs>(i, static_cast<int>(first), y);
    for (auto i = static_cast<int>(nodes) - 1; i >= 0; --i) substitute<Packs>(i, y);
    for (std::size_t v = 0; v < count; ++v) {
      for (std::size_t k = 0; k < 3 * nodes; ++k)
        x[v * nodes + order_[k / 3]][static_cast<int>(k % 3)] =
            y[k][v / simd_width][v % simd_width];
    }
    return count * nodes;
  }

  /// matrix · the three unknowns from `y` on
  template <int Packs>
  static std::array<Lanes<Packs>, 3> times(const Mat3& matrix, const Lanes<Packs>* y) {
    std::array<Lanes<Packs>, 3> product{};
    for (int a = 0; a < 3; ++a) {
      for (int p = 0; p < Packs; ++p)
        product[a][p] = matrix[a][0] * y[0][p] + matrix[a][1] * y[1][p] + matrix[a][2] * y[2][p];
    }
    return product;
  }

  /// One node's part of solve_lower(), where the nodes before `first` are zero.
  template <int Packs>
  void eliminate(int node, int first, std::span<Lanes<Packs>> y) const {
    const Strip strip = strips_[node];
    std::array<Lanes<Packs>, 3> sums{y[3 * node], y[3 * node + 1], y[3 * node + 2]};
    for (int k = 3 * std::max(strip.first_node, first); k < 3 * node; ++k) {
#pragma GCC unroll 9
      for (int j = 0; j < 3 * Packs; ++j)
        sums[j / Packs][j % Packs] -= lower_[strip.index(j / Packs, k)] * y[k][j % Packs];
    }
    std::ranges::copy(times<Packs>(diagonal_[node], sums.data()), &y[3 * node]);
  }

  /// The same of solve_upper().
  template <int Packs>
  void substitute(int node, std::span<Lanes<Packs>> y) const {
    const Strip strip = strips_[node];
    const auto known = times<Packs>(transposed(diagonal_[node]), &y[3 * node]);
    for (int k = 3 * strip.first_node; k < 3 * node; ++k) {
      const Vec3 column{lower_[strip.index(0, k)], lower_[strip.index(1, k)],
                        lower_[strip.index(2, k)]};
#pragma GCC unroll 3
      for (int p = 0; p < Packs; ++p)
        y[k][p] =
            y[k][p] - column[0] * known[0][p] - column[1] * known[1][p] - column[2] * known[2][p];
    }
    std::ranges::copy(known, &y[3 * node]);
  }

  std::vector<int> order_;
  std::vector<int> held_;  ///< in the band's order
  std::vector<Strip> strips_;
  std::vector<Copy> to_lower_;
  std::vector<Copy> to_diagonal_;
  std::vector<double> lower_;
  std::vector<Mat3> diagonal_;  ///< L_ii⁻¹
  mutable std::vector<double> work_;
};

}  // namespace

Band narrow_band(const NodeGraph& graph, std::span<const Vec3> nodes) {
  Band best = band_along(0, graph, nodes);
  for (const int axis : {1, 2}) {
    Band band = band_along(axis, graph, nodes);
    if (band.blocks < best.blocks) best = std::move(band);
  }
  return best;
}

std::unique_ptr<Cholesky> banded_cholesky(const MatrixPattern& pattern, const Band& band) {
  return std::make_unique<BandedCholesky>(pattern, band);
}

}  // namespace cairn
