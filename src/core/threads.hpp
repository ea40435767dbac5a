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

}  // namespace cairn
