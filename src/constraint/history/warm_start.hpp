#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "constraint/contact.hpp"

namespace cairn {

/// What a history is of. Only a contact whose law has a couple or a cap keeps the next two.
enum class HistoryKind : std::uint8_t {
  impulse,
  couple,       ///< its angular impulse
  indentation,  ///< the permanent set, a length along the normal
  offset        ///< an OverlapOffset
};

/// A contact's impulses in the last three steps, in space, the latest first.
struct ImpulseHistory {
  std::array<Vec3, 3> impulses{};
  bool bonded = false;  ///< whether cohesion still holds it
  HistoryKind quantity = HistoryKind::impulse;

  void push(const Vec3& impulse) { impulses = {impulse, impulses[0], impulses[1]}; }
  [[nodiscard]] const Vec3& last() const { return impulses[0]; }
  [[nodiscard]] bool is_blank() const { return !bonded && impulses == ImpulseHistory{}.impulses; }

  /// Exact for a linear trend plus a term that changes sign at each step. The latter is how a stiff
  /// body rings under this integrator, for hundreds of steps after an impact.
  [[nodiscard]] Vec3 forecast() const { return impulses[0] + impulses[1] - impulses[2]; }
};

/// All that a contact passes on to the next step. It is plain data, which means the same on any
/// rank and in a checkpoint.
struct ContactMemory {
  PairKey pair{};
  FeatureKey key{};
  Vec3 point{};
  Vec3 normal{};
  ImpulseHistory history{};
};

/// Starts this step's solve from the last steps' impulses. The memories and the contacts are in the
/// order of their pairs and keys.
///
/// A contact gets the impulse that its key had. The impulse of a key that is gone passes to the
/// nearest contact of the pair, as when a node slides off a face and a crossing takes over.
/// Impulses that meet there add up, and of dents the deepest stays.
void recall_histories(std::span<const ContactMemory> memories, std::span<const Contact> contacts,
                      std::span<ImpulseHistory> histories,
                      HistoryKind quantity = HistoryKind::impulse);

}  // namespace cairn
