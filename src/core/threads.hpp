#pragma once

#include <omp.h>

#include <cstddef>

namespace cairn {

/// Calls work(i) for each i below `count`, on all threads if `count` is at least `min_threaded`.
/// The calls must be independent, so that the result does not depend on the count of threads.
template <class Work>
void for_each_index(std::ptrdiff_t count, std::ptrdiff_t min_threaded, const Work& work) {
  const auto end = static_cast<int>(count);
  // Even a parallel region of one thread costs a system call.
  if (count < min_threaded || omp_get_max_threads() == 1) {
    for (int i = 0; i < end; ++i) work(i);
    return;
  }
#pragma omp parallel for schedule(static)
  for (int i = 0; i < end; ++i) work(i);
}

/// The same for calls whose cost changes along the range. The threads take turns at short runs.
template <class Work>
void for_each_uneven(std::ptrdiff_t count, std::ptrdiff_t min_threaded, const Work& work) {
  const int threads = omp_get_max_threads();
  if (count < min_threaded || threads == 1) return for_each_index(count, count + 1, work);
  const auto end = static_cast<int>(count);
  [[maybe_unused]] const int run = 1 + end / (16 * threads);
#pragma omp parallel for schedule(static, run)
  for (int i = 0; i < end; ++i) work(i);
}

}  // namespace cairn
