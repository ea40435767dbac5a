#include "constraint/history/overlap_offsets.hpp"

#include <algorithm>
#include <tuple>

namespace cairn {

void OverlapOffsets::recall(std::span<const NearPair> pairs, std::span<const Contact> contacts) {
  histories_.assign(any_ ? contacts.size() : 0, {.quantity = HistoryKind::offset});
  if (!any_) return;
  std::erase_if(memories_, [&](const ContactMemory& memory) {
    return !std::ranges::binary_search(pairs, memory.pair, std::less(), &NearPair::pair);
  });
  std::vector<ContactMemory> added;
  for_each_pair(contacts, [&](int begin, int end) {
    const PairKey& pair = contacts[begin].pair;
    const std::span own(
        std::ranges::lower_bound(memories_, pair, std::less(), &ContactMemory::pair),
        std::ranges::upper_bound(memories_, pair, std::less(), &ContactMemory::pair));
    if (own.empty()) return;
    OverlapOffset most;
    for (const ContactMemory& memory : own) {
      const OverlapOffset offset = OverlapOffset::of(memory.history);
      most = {std::max(most.ignored, offset.ignored), std::max(most.pending, offset.pending),
              std::max(most.rate, offset.rate)};
    }
    for (int c = begin; c < end; ++c) {
      const ContactPoint& geometry = contacts[c].geometry;
      const auto known = std::ranges::lower_bound(own, geometry.key, {}, &ContactMemory::key);
      if (known != own.end() && known->key == geometry.key) {
        histories_[c] = known->history;
        continue;
      }
      const double depth = std::max(0.0, -geometry.gap);
      const double pending = std::min(depth, most.pending);
      histories_[c] =
          OverlapOffset{std::min(depth - pending, most.ignored), pending, most.rate}.history();
      added.push_back({pair, geometry.key, geometry.point, geometry.normal, histories_[c]});
    }
  });
  if (added.empty()) return;
  const auto middle = memories_.insert(memories_.end(), added.begin(), added.end());
  std::ranges::inplace_merge(memories_, middle, {},
                             [](auto& one) { return std::tie(one.pair, one.key); });
}

void OverlapOffsets::advance() {
  for (ContactMemory& memory : memories_) {
    OverlapOffset offset = OverlapOffset::of(memory.history);
    offset.taken = std::min(offset.pending, offset.rate);
    offset.pending -= offset.taken;
    memory.history = offset.history();
  }
}

bool OverlapOffsets::is_strained(int begin, int end) const {
  for (int c = begin; c < end && any_; ++c) {
    if (of(c).rate > 0) return true;
  }
  return false;
}

}  // namespace cairn
