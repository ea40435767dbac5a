#include "constraint/overlap_offsets.hpp"

#include <algorithm>

namespace cairn {

void OverlapOffsets::recall(std::span<const ContactMemory> memories,
                            std::span<const Contact> contacts) {
  histories_.assign(any_ ? contacts.size() : 0, {.quantity = Remembered::offset});
  if (!any_) return;
  for_each_pair(contacts, [&](int begin, int end) {
    const PairKey& pair = contacts[begin].pair;
    const std::span own(
        std::ranges::lower_bound(memories, pair, std::less(), &ContactMemory::pair),
        std::ranges::upper_bound(memories, pair, std::less(), &ContactMemory::pair));
    std::optional<OverlapOffset> most;
    for (const ContactMemory& memory : own) {
      if (memory.history.quantity != Remembered::offset || memory.history.is_blank()) continue;
      const OverlapOffset offset = OverlapOffset::of(memory.history);
      const OverlapOffset before = most.value_or(OverlapOffset{});
      most = {std::max(before.ignored, offset.ignored), std::max(before.pending, offset.pending),
              std::max(before.rate, offset.rate)};
      const auto run = contacts.subspan(begin, end - begin);
      const auto heir = std::ranges::lower_bound(run, memory.key, {},
                                                 [](const Contact& c) { return c.touch.key; });
      if (heir != run.end() && heir->touch.key == memory.key) {
        histories_[begin + (heir - run.begin())] = memory.history;
      }
    }
    for (int c = begin; c < end && most; ++c) {
      if (has(c)) continue;
      const double depth = std::max(0.0, -contacts[c].touch.gap);
      const double pending = std::min(depth, most->pending);
      histories_[c] =
          OverlapOffset{std::min(depth - pending, most->ignored), pending, most->rate}.history();
    }
  });
}

bool OverlapOffsets::is_strained(int begin, int end) const {
  for (int c = begin; c < end && any_; ++c) {
    if (of(c).rate > 0) return true;
  }
  return false;
}

ImpulseHistory OverlapOffsets::next_history(int contact) const {
  if (!has(contact)) return histories_[contact];
  const auto [ignored, pending, rate, taken] = of(contact);
  return OverlapOffset{ignored, pending - due(contact), rate, due(contact)}.history();
}

}  // namespace cairn
