#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "core/communicator.hpp"

namespace cairn {

/// Sends outgoing[i] to neighbours[i], and fills incoming[i], whose size must be right, from it.
/// If rank a names b as a neighbour, b must name a.
void exchange_bytes(const Communicator& ranks, std::span<const int> neighbours,
                    std::span<const std::span<const std::byte>> outgoing,
                    std::span<const std::span<std::byte>> incoming);

/// Sends lists[i] to neighbours[i], and returns the lists that they sent.
template <class T>
[[nodiscard]] std::vector<std::vector<T>> exchange_lists(const Communicator& ranks,
                                                         std::span<const int> neighbours,
                                                         const std::vector<std::vector<T>>& lists) {
  static_assert(std::is_trivially_copyable_v<T>);
  const std::size_t count = neighbours.size();
  std::vector<std::span<const std::byte>> outgoing(count);
  std::vector<std::span<std::byte>> incoming(count);
  std::vector<std::size_t> sizes_out(count);
  std::vector<std::size_t> sizes_in(count);
  for (std::size_t i = 0; i < count; ++i) {
    sizes_out[i] = lists[i].size();
    outgoing[i] = std::as_bytes(std::span(&sizes_out[i], 1));
    incoming[i] = std::as_writable_bytes(std::span(&sizes_in[i], 1));
  }
  exchange_bytes(ranks, neighbours, outgoing, incoming);

  std::vector<std::vector<T>> received(count);
  for (std::size_t i = 0; i < count; ++i) {
    received[i].resize(sizes_in[i]);
    outgoing[i] = std::as_bytes(std::span(lists[i]));
    incoming[i] = std::as_writable_bytes(std::span(received[i]));
  }
  exchange_bytes(ranks, neighbours, outgoing, incoming);
  return received;
}

/// The other ranks that this one sends to, as `destinations` says, or receives from. Collective.
[[nodiscard]] std::vector<int> partners(const Communicator& ranks,
                                        std::span<const int> destinations);

/// Sends items[i] to rank destinations[i], and returns what this rank then holds. Collective.
template <class T>
[[nodiscard]] std::vector<T> migrate(const Communicator& ranks, std::span<const T> items,
                                     std::span<const int> destinations) {
  const std::vector<int> neighbours = partners(ranks, destinations);
  std::vector<T> kept;
  std::vector<std::vector<T>> lists(neighbours.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto neighbour = std::ranges::lower_bound(neighbours, destinations[i]);
    auto& list = destinations[i] == ranks.rank() ? kept : lists[neighbour - neighbours.begin()];
    list.push_back(items[i]);
  }
  for (const auto& list : exchange_lists(ranks, neighbours, lists)) {
    kept.insert(kept.end(), list.begin(), list.end());
  }
  return kept;
}

}  // namespace cairn
