#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "core/threads.hpp"

namespace cairn {

// A long range is cut into chunks, which the threads share. The cuts depend on its length alone, so
// a sum over it has the same bits on any count of threads.

inline constexpr int max_chunks = 64;

/// A power of two, for chunks of at least `least` items.
inline int chunk_count(std::ptrdiff_t count, std::ptrdiff_t least) {
  int chunks = 1;
  while (chunks < max_chunks && count >= 2 * chunks * least) chunks *= 2;
  return chunks;
}

/// Calls work(chunk, begin, end) for each of `chunks` parts of the indices below `count`.
template <class Work>
void for_each_of_chunks(std::ptrdiff_t count, int chunks, const Work& work) {
  for_each_index(chunks, 2, [&](int chunk) {
    work(chunk, static_cast<int>(count * chunk / chunks),
         static_cast<int>(count * (chunk + 1) / chunks));
  });
}

/// Calls work(begin, end) for each chunk.
template <class Work>
void for_each_chunk(std::ptrdiff_t count, std::ptrdiff_t least, const Work& work) {
  for_each_of_chunks(count, chunk_count(count, least),
                     [&](int /*chunk*/, int begin, int end) { work(begin, end); });
}

/// Merges the results of work(begin, end) for each chunk, in their order.
template <class Work, class Merge>
auto reduce_chunks(std::ptrdiff_t count, std::ptrdiff_t least, const Work& work,
                   const Merge& merge) {
  const int chunks = chunk_count(count, least);
  if (chunks == 1) return work(0, static_cast<int>(count));
  std::array<decltype(work(0, 0)), max_chunks> parts{};
  for_each_of_chunks(count, chunks,
                     [&](int chunk, int begin, int end) { parts[chunk] = work(begin, end); });
  for (int chunk = 1; chunk < chunks; ++chunk) parts[0] = merge(parts[0], parts[chunk]);
  return parts[0];
}

/// For work that returns an array of sums.
template <class Work>
auto sum_chunks(std::ptrdiff_t count, std::ptrdiff_t least, const Work& work) {
  return reduce_chunks(count, least, work, [](auto sums, const auto& more) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += more[i];
    return sums;
  });
}

/// The greatest of `floor` and of value(i), for each i below `count`.
template <class Value>
double greatest_of(std::ptrdiff_t count, std::ptrdiff_t least, double floor, const Value& value) {
  const auto of_chunk = [&](int begin, int end) {
    double greatest = floor;
    for (int i = begin; i < end; ++i) greatest = std::max(greatest, value(i));
    return greatest;
  };
  return reduce_chunks(count, least, of_chunk, [](double a, double b) { return std::max(a, b); });
}

/// Whether holds(i) for some i below `count`.
template <class Test>
bool any_index(std::ptrdiff_t count, std::ptrdiff_t least, const Test& holds) {
  const auto in_chunk = [&](int begin, int end) {
    while (begin < end && !holds(begin)) ++begin;
    return begin < end;
  };
  return reduce_chunks(count, least, in_chunk, [](bool a, bool b) { return a || b; });
}

/// For a pass that does little but move numbers.
inline constexpr std::ptrdiff_t min_chunk_bytes = 1 << 16;
inline constexpr std::ptrdiff_t min_chunk_doubles = min_chunk_bytes / sizeof(double);

template <class Array, class Value>
void fill_chunks(Array&& array, const Value& value) {
  for_each_chunk(std::ssize(array), min_chunk_bytes / sizeof(Value), [&](int begin, int end) {
    std::fill(array.begin() + begin, array.begin() + end, value);
  });
}

/// To the front of `target`.
template <class Source, class Target>
void copy_chunks(const Source& source, Target&& target) {
  for_each_chunk(std::ssize(source), min_chunk_bytes / sizeof(source[0]), [&](int begin, int end) {
    std::copy(source.begin() + begin, source.begin() + end, target.begin() + begin);
  });
}

template <class Source, class Item>
void assign_chunks(const Source& source, std::vector<Item>& target) {
  target.resize(source.size());
  copy_chunks(source, target);
}

}  // namespace cairn
