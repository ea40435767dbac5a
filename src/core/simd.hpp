#pragma once

#include <cstring>

namespace cairn {

/// The doubles in the widest vector register of the processor that the build is for.
#if defined(__AVX512F__)
inline constexpr int simd_width = 8;
#elif defined(__AVX__)
inline constexpr int simd_width = 4;
#else
inline constexpr int simd_width = 2;
#endif

/// One register of doubles, with arithmetic lane by lane.
using Lanes = double __attribute__((vector_size(simd_width * sizeof(double))));

/// Reads from an address of any alignment.
inline Lanes load_lanes(const double* source) {
  Lanes lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}

inline void store_lanes(double* target, const Lanes& lanes) {
  std::memcpy(target, &lanes, sizeof lanes);
}

}  // namespace cairn
