#pragma once

#include <array>
#include <cmath>

#include "core/mat3.hpp"

namespace cairn {

/// xx, yy, zz, xy, yz, xz: the order of a symmetric tensor in VTK and in final.csv.
constexpr std::array<double, 6> symmetric_components(const Mat3& stress) {
  return {stress[0][0], stress[1][1], stress[2][2], stress[0][1], stress[1][2], stress[0][2]};
}

/// √(3/2 s : s), where s = σ − (tr σ / 3) I. It equals |σ| for a uniaxial stress σ.
inline double von_mises(const Mat3& stress) {
  return std::sqrt(1.5) * frobenius_norm(stress - Mat3::diagonal(trace(stress) / 3));
}

}  // namespace cairn
