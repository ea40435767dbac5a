#pragma once

#include <span>

#include "core/vec3.hpp"

namespace cairn {

/// sum += factor · x
inline void add_multiple(double factor, std::span<const Vec3> x, std::span<Vec3> sum) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * x[i];
}

}  // namespace cairn
