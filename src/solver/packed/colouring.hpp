#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/simd/floats.hpp"
#include "solver/tiling.hpp"

namespace cairn {

/// Puts contacts into packs, one for each lane of a register, so that no pack has a body twice.
class Colouring {
 public:
  /// A few packs in a row that together have no body twice.
  struct Batch {
    int first_pack = 0;
    int packs = 0;
  };
  static constexpr int max_batch_packs = 4;

  /// Of those `contacts` that are `members`, which has a list for each part of the tiling.
  void assign(std::span<const BodyIndexPair> contacts, int bodies, const Tiling& tiling,
              std::span<const std::vector<int>> members);

  [[nodiscard]] int packs() const { return first_packs_.back(); }
  /// The contact in each lane of each pack, or −1. The first lane has one.
  [[nodiscard]] std::span<const int> lanes() const { return lanes_; }
  /// The contact whose bodies a lane works on: its own, or the first lane's if it is idle.
  [[nodiscard]] int contact_or_first(int pack, int lane) const {
    const int* const members = &lanes_[pack * float_lanes];
    return members[members[lane] < 0 ? 0 : lane];
  }
  /// Where the packs of a part of the tiling begin, or where the last end.
  [[nodiscard]] int first_pack(int part) const { return first_packs_[part]; }
  [[nodiscard]] std::span<const Batch> batches_of(int part) const { return parts_[part].batches; }
  /// The fewer of the contacts that a contact's two bodies have in its part, up to 64.
  [[nodiscard]] int crowd_of(int contact) const { return crowds_[contact]; }

 private:
  static constexpr int max_colours = 64;

  struct Part {
    std::array<int, max_colours + 1> counts{};  ///< by colour; the last is of those without one
    std::vector<Batch> batches;
  };

  void colour(std::span<const BodyIndexPair> contacts, std::span<const int> members, Part& part);
  void place(std::span<const int> members, int first_pack, Part& part);

  std::vector<Part> parts_;
  std::vector<int> first_packs_{0};
  std::vector<int> lanes_;
  std::vector<std::uint8_t> colours_;  ///< of each contact
  std::vector<std::uint8_t> crowds_;
  std::vector<std::uint64_t> taken_;  ///< a bit for each colour at each body
};

}  // namespace cairn
