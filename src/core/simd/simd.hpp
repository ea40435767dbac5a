#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "core/vec3.hpp"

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
using SimdDouble = double __attribute__((vector_size(simd_width * sizeof(double))));

/// Reads from an address of any alignment.
inline SimdDouble load_lanes(const double* source) {
  SimdDouble lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}

inline void store_lanes(double* target, const SimdDouble& lanes) {
  std::memcpy(target, &lanes, sizeof lanes);
}

inline double sum_of(const SimdDouble& lanes) {
  double sum = 0;
  for (int lane = 0; lane < simd_width; ++lane) sum += lanes[lane];
  return sum;
}

/// Whether a comparison of registers holds in some lane.
template <class Mask>
[[gnu::always_inline]] inline bool any_lane(const Mask& mask) {
  auto any = mask[0];
  for (int lane = 1; lane < simd_width; ++lane) any |= mask[lane];
  return any != 0;
}

/// A formula that uses root() for √ and ?: for its cases serves both double and SimdDouble.
inline double root(double x) { return std::sqrt(x); }
inline SimdDouble root(SimdDouble x) {
  for (int lane = 0; lane < simd_width; ++lane) x[lane] = std::sqrt(x[lane]);
  return x;
}

// An array is worked through in packs of simd_width items. The last pack is padded.

inline int pack_count(std::size_t items) {
  return static_cast<int>((items + simd_width - 1) / simd_width);
}

inline SimdDouble load_pack(std::span<const double> items, int pack) {
  const auto rest = items.subspan(pack * simd_width);
  if (rest.size() >= simd_width) return load_lanes(rest.data());
  SimdDouble lanes{};
  std::memcpy(&lanes, rest.data(), rest.size_bytes());
  return lanes;
}

namespace detail {

/// Lane i of the result is entry source(i) of the three registers, taken as one array.
template <int (*Source)(int), int... Lane>
SimdDouble pick(const std::array<SimdDouble, 3>& from,
                std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int two = 2 * simd_width;
  const SimdDouble early = __builtin_shufflevector(from[0], from[1], (Source(Lane) % two)...);
  return __builtin_shufflevector(early, from[2],
                                 (Source(Lane) < two ? Lane : Source(Lane) - simd_width)...);
}

template <int Axis>
constexpr int interleaved(int lane) {
  return 3 * lane + Axis;
}

template <int Register>
constexpr int separated(int lane) {
  const int entry = Register * simd_width + lane;
  return entry % 3 * simd_width + entry / 3;
}

inline constexpr auto all_lanes = std::make_integer_sequence<int, simd_width>{};

/// In each square of twice this side, swaps the two blocks that are off its diagonal.
template <int Side, int... Lane>
[[gnu::always_inline]] inline void swap_blocks(std::span<SimdDouble, simd_width> rows,
                                               std::integer_sequence<int, Lane...> lanes) {
#pragma GCC unroll 8
  for (int i = 0; i < simd_width; ++i) {
    if ((i & Side) != 0) continue;
    const SimdDouble upper = rows[i];
    const SimdDouble lower = rows[i + Side];
    rows[i] = __builtin_shufflevector(upper, lower,
                                      ((Lane & Side) == 0 ? Lane : simd_width + Lane - Side)...);
    rows[i + Side] = __builtin_shufflevector(
        upper, lower, ((Lane & Side) == 0 ? Lane + Side : simd_width + Lane)...);
  }
  if constexpr (Side > 1) swap_blocks<Side / 2>(rows, lanes);
}

}  // namespace detail

/// Transposes the square whose rows are the registers.
[[gnu::always_inline]] inline void transpose(std::span<SimdDouble, simd_width> rows) {
  detail::swap_blocks<simd_width / 2>(rows, detail::all_lanes);
}

/// A record of doubles for each lane, as one record of registers. record_of(lane) gives them.
template <template <class> class Record, class RecordOf>
[[gnu::always_inline]] inline Record<SimdDouble> load_records(const RecordOf& record_of) {
  constexpr int count = sizeof(Record<double>) / sizeof(double);
  static_assert(count % 8 == 0, "a record must fill whole registers of any width");
  std::array<SimdDouble, count> raw;  // NOLINT(*-member-init): it is filled at once
#pragma GCC unroll 8
  for (int lane = 0; lane < simd_width; ++lane) {
    const Record<double>& record = record_of(lane);
#pragma GCC unroll 8
    for (int first = 0; first < count; first += simd_width)
      raw[first + lane] = load_lanes(reinterpret_cast<const double*>(&record) + first);
  }
#pragma GCC unroll 8
  for (int first = 0; first < count; first += simd_width)
    transpose(std::span<SimdDouble, simd_width>(&raw[first], simd_width));
  return std::bit_cast<Record<SimdDouble>>(raw);
}

[[gnu::always_inline]] inline Triple<SimdDouble> load_pack(std::span<const Vec3> items, int pack) {
  using detail::all_lanes, detail::interleaved, detail::pick;
  const auto rest = flat_view(items.subspan(pack * simd_width));
  std::array<SimdDouble, 3> raw{};
  if (rest.size_bytes() >= sizeof raw) {
    for (int r = 0; r < 3; ++r) raw[r] = load_lanes(&rest[r * simd_width]);
  } else {
    std::array<SimdDouble, 3> padded{};
    std::memcpy(padded.data(), rest.data(), rest.size_bytes());
    raw = padded;
  }
  return {pick<interleaved<0>>(raw, all_lanes), pick<interleaved<1>>(raw, all_lanes),
          pick<interleaved<2>>(raw, all_lanes)};
}

[[gnu::always_inline]] inline void store_pack(std::span<Vec3> items, int pack,
                                              const Triple<SimdDouble>& values) {
  using detail::all_lanes, detail::pick, detail::separated;
  const auto rest = flat(items.subspan(pack * simd_width));
  const std::array raw{pick<separated<0>>(values.components, all_lanes),
                       pick<separated<1>>(values.components, all_lanes),
                       pick<separated<2>>(values.components, all_lanes)};
  if (rest.size_bytes() >= sizeof raw) {
    for (int r = 0; r < 3; ++r) store_lanes(&rest[r * simd_width], raw[r]);
  } else {
    const std::array padded = raw;
    std::memcpy(rest.data(), padded.data(), rest.size_bytes());
  }
}

}  // namespace cairn
