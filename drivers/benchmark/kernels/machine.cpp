#include "machine.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "core/simd/simd.hpp"

namespace cairn {
namespace {

/// The most of `amount` a second that a few calls of `work` reach.
template <class Work>
double best_rate(double amount, const Work& work) {
  double best = 0;
  for (int attempt = 0; attempt < 7; ++attempt) {
    const double start = processor_seconds();
    work();
    best = std::max(best, amount / (processor_seconds() - start));
  }
  return best;
}

/// a = b + s c, over three arrays that hold `bytes` together. As in McCalpin's STREAM, a store
/// counts once, though the processor reads its line first.
double triad_bandwidth(std::size_t bytes, int passes) {
  const std::size_t count = bytes / (3 * sizeof(SimdDouble));
  std::vector<SimdDouble> a(count);
  const std::vector<SimdDouble> b(count, SimdDouble{} + 1);
  const std::vector<SimdDouble> c(count, SimdDouble{} + 2);
  return best_rate(static_cast<double>(bytes) * passes, [&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t i = 0; i < count; ++i) a[i] = b[i] + 3 * c[i];
      benchmark::DoNotOptimize(a.data());
      benchmark::ClobberMemory();
    }
  });
}

/// x ← s x + t in independent chains, which are enough to hide the latency and stay in registers.
double peak_flops() {
  constexpr int chains = 12;
  constexpr int rounds = 2'000'000;
  return best_rate(2.0 * simd_width * chains * rounds, [] {
    std::array<SimdDouble, chains> start{};
    benchmark::DoNotOptimize(start);  // or the compiler would see that the chains are equal
    std::array<SimdDouble, chains> x = start;
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
      for (int chain = 0; chain < chains; ++chain) x[chain] = 0.999 * x[chain] + 0.25;
    }
    start = x;
    benchmark::DoNotOptimize(start);
  });
}

}  // namespace

const Machine& machine() {
  static const Machine measured{.cache_bandwidth = triad_bandwidth(192 << 10, 4000),
                                .memory_bandwidth = triad_bandwidth(768 << 20, 1),
                                .peak_flops = peak_flops()};
  return measured;
}

double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace cairn
