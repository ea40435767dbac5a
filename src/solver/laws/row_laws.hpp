#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "core/mat3.hpp"
#include "solver/laws/yield_set.hpp"

namespace cairn {

class Merit;

/// A contact's law, and the rows that it governs.
struct ContactYield {
  YieldSet set{};
  int row = 0;
  int couple = -1;  ///< the row of its couple, if it has one

  [[nodiscard]] bool is_cone() const { return couple < 0 && std::isinf(set.cap); }

  [[nodiscard]] Screw read(std::span<const Vec3> rows) const {
    return {rows[row], couple >= 0 ? rows[couple] : Vec3{}};
  }
  void write(const Screw& value, std::span<Vec3> rows) const {
    rows[row] = value.linear;
    if (couple >= 0) rows[couple] = value.angular;
  }
};

/// The laws of a problem that has more than Coulomb's cones. Its rows are the contacts, then their
/// couples, and then the bilateral rows, which have U = 0 and any R.
struct RowLaws {
  std::vector<ContactYield> contacts;  ///< in the order of their rows
  int first_bilateral = 0;
  bool has_bilateral = false;  ///< on any rank

  /// A speed that counts as free motion in each bilateral row, so that the merit does not set
  /// round-off against round-off where all is at rest.
  double min_speed = 0;
};

/// The smoothed residual of the rows that are not plain cones, and its derivative, scaled as the
/// merit is. It leaves the entries of the other rows as they are.
class LinearisedRows {
 public:
  /// `impulses` and `velocities` are not scaled.
  void linearise(const Merit& merit, std::span<const Vec3> impulses,
                 std::span<const Vec3> velocities, double omega, std::span<Vec3> residual);

  /// dC = X (du + δ dr) + Y dr, for changes that are not scaled.
  void multiply(const Merit& merit, std::span<const Vec3> dr, std::span<const Vec3> du,
                double delta, std::span<Vec3> product) const;

  /// Calls take(row, X, Y) with the diagonal blocks of each.
  void for_each_block(const Merit& merit,
                      const std::function<void(int, const Mat3&, const Mat3&)>& take) const;

 private:
  std::vector<YieldLaw> linearised_;
};

/// The same residual, without keeping the derivative.
void row_residuals(const Merit& merit, std::span<const Vec3> impulses,
                   std::span<const Vec3> velocities, double omega, std::span<Vec3> residual);

}  // namespace cairn
