#include "geometry/round/separation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/shapes/ellipsoid.hpp"

namespace cairn {
namespace {

/// An ellipsoid's furthest point along n.
struct Support {
  double extent = 0;      ///< h = √(nᵀ Q n)
  double per_extent = 0;  ///< 1/h, or zero for a point
  Vec3 arm;               ///< p = Q n / h

  Support(const Mat3& spread, const Vec3& n) {
    const Vec3 stretched = spread * n;
    const double square = dot(n, stretched);
    if (square <= 0) return;
    extent = std::sqrt(square);
    per_extent = extent * (1 / square);  // the root and the division then run side by side
    arm = per_extent * stretched;
  }

  /// How p moves as n turns by `turn`: (Q − p pᵀ) turn / h.
  [[nodiscard]] Vec3 shift(const Mat3& spread, const Vec3& turn) const {
    return per_extent * (spread * turn - dot(arm, turn) * arm);
  }
};

/// f and its gradient at one direction.
struct Sample {
  Vec3 normal;
  Support first, second;
  Vec3 gradient;  ///< g = d − p₁ − p₂
  double gap = 0;

  [[nodiscard]] Separation separation() const { return {normal, gap, first.arm}; }
};

/// Two unit vectors across the unit vector n and each other.
std::array<Vec3, 2> tangents_of(const Vec3& n) {
  const double sign = std::copysign(1.0, n[2]);
  const Vec3 mirror{n[0], n[1], n[2] + sign};  // the reflection in it takes the z axis to ±n
  const Vec3 scaled = mirror / (1 + sign * n[2]);
  return {Vec3{1, 0, 0} - n[0] * scaled, Vec3{0, 1, 0} - n[1] * scaled};
}

/// The unit vector along n + turn. Near unit length, a series saves the root and the division.
Vec3 turned(const Vec3& n, const Vec3& turn) {
  const Vec3 sum = n + turn;
  const double excess = squared_norm(sum) - 1;
  if (excess > 1e-4) return normalized(sum);
  return (1 - excess / 2 + excess * excess * (0.375 - 0.3125 * excess)) * sum;
}

/// A square on a face of the cube [−1, 1]³, which stands for the directions through it.
struct Cell {
  Vec3 centre;
  int axis = 0;  ///< across the face
  double half_width = 1;
};

class Search {
 public:
  Search(const Mat3& first, const Mat3& second, const Vec3& offset, double reach)
      : first_(first), second_(second), offset_(offset), reach_(reach) {}

  [[nodiscard]] Separation from(const Vec3& start) const {
    const Summit summit = climb(start);
    return summit.highest ? summit.separation : branch_and_bound(summit.separation);
  }

  /// Along (Q₁ + Q₂)⁻¹ d, which is exact where a point or a similar ellipsoid touches.
  [[nodiscard]] Vec3 guess() const {
    const Mat3 sum = first_ + second_;
    const Vec3 direction = normalized(cofactors((1 / trace(sum)) * sum) * offset_);
    return squared_norm(direction) > 0.5 ? direction : Vec3{0, 0, 1};
  }

 private:
  struct Summit {
    Separation separation;
    bool highest = false;  ///< whether it is known to be the answer
  };

  [[nodiscard]] Sample sample(const Vec3& n) const {
    const Support first(first_, n);
    const Support second(second_, n);
    return {n, first, second, offset_ - first.arm - second.arm,
            dot(n, offset_) - first.extent - second.extent};
  }

  /// Solves (K + f I) s = g across n, where K = Σ (Q − p pᵀ) / h holds the radii of curvature.
  /// Where that matrix is not positive definite, |f| takes the place of f, so that s leads uphill.
  [[nodiscard]] Vec3 newton_turn(const Sample& at) const {
    const auto [u, v] = tangents_of(at.normal);
    const Vec3 along_u = at.first.shift(first_, u) + at.second.shift(second_, u);
    const Vec3 along_v = at.first.shift(first_, v) + at.second.shift(second_, v);
    double uu = dot(u, along_u) + at.gap;
    double vv = dot(v, along_v) + at.gap;
    const double uv = dot(u, along_v);
    if (uu <= 0 || uu * vv <= uv * uv) {
      const double lift = 2 * std::abs(at.gap) + 1e-12 * (at.first.extent + at.second.extent);
      uu += lift;
      vv += lift;
    }
    const double slope_u = dot(u, at.gradient);
    const double slope_v = dot(v, at.gradient);
    return ((vv * slope_u - uv * slope_v) * u + (uu * slope_v - uv * slope_u) * v) /
           (uu * vv - uv * uv);
  }

  /// Moves `at` by the turn, halved until f gains a fair part of what its slope promises.
  [[nodiscard]] bool advance(Sample& at, Vec3 turn) const {
    if (squared_norm(turn) > 1) turn = normalized(turn);
    for (int halving = 0; halving < 40; ++halving, turn = 0.5 * turn) {
      const Sample next = sample(turned(at.normal, turn));
      if (next.gap - at.gap > 0.2 * dot(turn, at.gradient)) {
        at = next;
        return true;
      }
    }
    return false;
  }

  /// Newton's method, up to the nearest stationary point of f.
  [[nodiscard, gnu::flatten]] Summit climb(const Vec3& start) const {
    Sample at = sample(start);
    for (int iteration = 0; iteration < 100; ++iteration) {
      if (at.gap > reach_) return {at.separation(), true};
      const Vec3 turn = newton_turn(at);
      const double gain = dot(turn, at.gradient);
      if (squared_norm(turn) < last_turn_squared &&
          gain < last_turn_squared * (at.first.extent + at.second.extent)) {
        return {{turned(at.normal, turn), at.gap + gain / 2,
                 at.first.arm + at.first.shift(first_, turn)},
                is_highest(at)};
      }
      if (!advance(at, turn)) return {at.separation(), is_highest(at)};  // only round-off is left
    }
    return {at.separation(), false};
  }

  /// A test that suffices for a stationary point to be the greatest. A ball of radius c²/h, with c
  /// the shortest radius, fits inside an ellipsoid at its support point. So if the depth is at most
  /// Σ c²/h, a ball of that depth around d fits in the Minkowski sum, and no way out is shorter.
  [[nodiscard]] bool is_highest(const Sample& at) const {
    const auto safe_depth = [&](int iterations) {
      return min_eigenvalue_bound(first_, iterations) * at.first.per_extent +
             min_eigenvalue_bound(second_, iterations) * at.second.per_extent;
    };
    return at.gap >= 0 || -at.gap <= safe_depth(1) || -at.gap <= safe_depth(eigenvalue_iterations);
  }

  /// A bound on f within the angle asin(sine) of a sample: f(m) ≤ m·g, as f is concave in space.
  static double ceiling_around(const Sample& at, double sine) {
    const double cosine = std::sqrt(1 - sine * sine);
    const double length = norm(at.gradient);
    if (at.gap >= length * cosine) return length;
    return at.gap * cosine + norm(at.gradient - at.gap * at.normal) * sine;
  }

  /// Splits the sphere into cells, climbs from any that beats `best`, and drops those that cannot.
  [[nodiscard]] Separation branch_and_bound(Separation best) const {
    constexpr int deepest = 24;
    constexpr double narrowest = 1.0 / (1 << deepest);
    constexpr int max_cells = 1'000'000;  // ends the search for shapes with no thickness
    std::array<Cell, 6 + 3 * deepest> stack;
    int count = 0;
    for (int axis = 0; axis < 3; ++axis) {
      stack[count++] = {Mat3::identity()[axis], axis};
      stack[count++] = {-Mat3::identity()[axis], axis};
    }
    for (int visited = 0; count > 0 && visited < max_cells; ++visited) {
      const Cell cell = stack[--count];
      const double distance = norm(cell.centre);
      const Sample at = sample(cell.centre / distance);
      if (at.gap > best.gap) {
        const Summit summit = climb(at.normal);
        if (summit.highest) return summit.separation;
        best = summit.separation;
      }
      const double sine = std::min(1.0, std::sqrt(2.0) * cell.half_width / distance);
      const bool promising = ceiling_around(at, sine) > best.gap + 1e-3 * std::abs(best.gap);
      if (!promising || cell.half_width <= narrowest) continue;
      const double half = cell.half_width / 2;
      const Vec3 u = half * Mat3::identity()[(cell.axis + 1) % 3];
      const Vec3 v = half * Mat3::identity()[(cell.axis + 2) % 3];
      for (const Vec3& shift : {u + v, u - v, v - u, -u - v}) {
        stack[count++] = {cell.centre + shift, cell.axis, half};
      }
    }
    return best;
  }

  const Mat3& first_;
  const Mat3& second_;
  Vec3 offset_;
  double reach_;
};

}  // namespace

Separation widest_separation(const Mat3& first, const Mat3& second, const Vec3& offset,
                             const Vec3& start, double reach) {
  const Search search(first, second, offset, reach);
  const double square = squared_norm(start);
  if (std::abs(square - 1) < 1e-14) return search.from(start);
  return search.from(std::isnormal(square) ? normalized(start) : search.guess());
}

}  // namespace cairn
