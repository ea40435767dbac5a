#pragma once

#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// Σ aᵢ · bᵢ
constexpr double inner_product(std::span<const Vec3> a, std::span<const Vec3> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

}  // namespace cairn
