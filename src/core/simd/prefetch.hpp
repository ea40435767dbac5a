#pragma once

#include <cstddef>
#include <span>

namespace cairn {

/// Starts to bring the items into the cache.
template <class Item, std::size_t Extent>
[[gnu::always_inline]] inline void prefetch(std::span<Item, Extent> items) {
  constexpr std::size_t line_bytes = 64;
  const auto bytes = std::as_bytes(items);
  for (std::size_t i = 0; i < bytes.size(); i += line_bytes) __builtin_prefetch(&bytes[i]);
}

}  // namespace cairn
