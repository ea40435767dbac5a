#pragma once

#include <span>
#include <vector>

#include "constraint/history/warm_start.hpp"
#include "constraint/search/neighbour_lists.hpp"
#include "constraint/selection.hpp"

namespace cairn {

/// How much of the overlap that a contact started with does not count, or does not count yet.
struct OverlapOffset {
  double ignored = 0;  ///< for good; negative for a gap that is only an error of faceting
  double pending = 0;  ///< the interference that is still to become strain
  double rate = 0;     ///< how much of that does so in a step
  double taken = 0;    ///< how much did in the last step

  /// As a memory keeps it.
  [[nodiscard]] ImpulseHistory history() const {
    return {{Vec3{ignored, pending, rate}, Vec3{taken, 0, 0}}, true, HistoryKind::offset};
  }
  [[nodiscard]] static OverlapOffset of(const ImpulseHistory& history) {
    const auto& [lengths, last, unused] = history.impulses;
    return {lengths[0], lengths[1], lengths[2], last[0]};
  }
};

/// The offsets of this rank's contacts. They outlast a contact that opens, for as long as its pair
/// stays near. Without any in the model it is empty, and does nothing.
class OverlapOffsets {
 public:
  /// Whether any rank has offsets.
  [[nodiscard]] bool any() const { return any_; }

  /// Between steps, in the order of their pairs and keys.
  [[nodiscard]] std::span<const ContactMemory> memories() const { return memories_; }
  void assign(std::vector<ContactMemory> memories, bool any) {
    memories_ = std::move(memories);
    any_ = any;
  }

  /// Gives a step's contacts their offsets. One that is new to a pair with offsets gets its own
  /// depth, up to the pair's greatest.
  void recall(std::span<const NearPair> pairs, std::span<const Contact> contacts);
  /// Takes up what is due in this step. The contacts' offsets stay as they were recalled.
  void advance();
  void keep(const Selection& kept) { kept.keep_in(histories_); }

  /// Whether the contact's pair has offsets.
  [[nodiscard]] bool has(int contact) const { return any_ && histories_[contact].bonded; }
  /// Whether any of these contacts bears an interference, of its own pair or passed on.
  [[nodiscard]] bool is_strained(int begin, int end) const;
  /// What is added to its gap.
  [[nodiscard]] double length(int contact) const {
    return any_ ? of(contact).ignored + of(contact).pending : 0;
  }
  /// How far its bodies must part in this step, to take up their interference.
  [[nodiscard]] double due(int contact) const {
    return any_ ? std::min(of(contact).pending, of(contact).rate) : 0;
  }
  /// The mean of that in this step and the last, over which its force does work.
  [[nodiscard]] double mean_take_up(int contact) const {
    return any_ ? (due(contact) + of(contact).taken) / 2 : 0;
  }

 private:
  [[nodiscard]] OverlapOffset of(int contact) const {
    return OverlapOffset::of(histories_[contact]);
  }

  bool any_ = false;
  std::vector<ContactMemory> memories_;
  std::vector<ImpulseHistory> histories_;  ///< for each contact
};

}  // namespace cairn
