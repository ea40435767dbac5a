#pragma once

#include <gtest/gtest.h>

#include <numbers>
#include <ostream>
#include <random>

#include "core/rotation.hpp"

namespace cairn {

inline std::ostream& operator<<(std::ostream& stream, const Vec3& v) {
  return stream << '(' << v[0] << ", " << v[1] << ", " << v[2] << ')';
}

inline testing::AssertionResult is_near(const Vec3& found, const Vec3& expected, double tolerance) {
  if (norm(found - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << found << " is " << norm(found - expected) << " from "
                                     << expected << ", more than " << tolerance;
}

/// Seeded, so that every run and every rank draws the same.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  Vec3 vector() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
  Mat3 rotation() { return rotation_matrix(std::numbers::pi * vector()); }

 private:
  std::mt19937 engine_;
};

}  // namespace cairn
