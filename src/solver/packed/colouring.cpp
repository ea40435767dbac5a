#include "solver/packed/colouring.hpp"

#include <algorithm>
#include <bit>

#include "core/threads.hpp"

namespace cairn {
namespace {

int packs_for(int contacts) { return (contacts + float_lanes - 1) / float_lanes; }

}  // namespace

void Colouring::colour(std::span<const BodyIndexPair> contacts, std::span<const int> members,
                       Part& part) {
  part.counts.fill(0);
  for (const int c : members) taken_[contacts[c].first] = taken_[contacts[c].second] = 0;
  for (const int c : members) {
    const auto [first, second] = contacts[c];
    const std::uint64_t taken = taken_[first] | taken_[second];
    const std::uint64_t lowest_free = ~taken & (taken + 1);
    taken_[first] |= lowest_free;
    taken_[second] |= lowest_free;
    colours_[c] = static_cast<std::uint8_t>(std::countr_one(taken));
    ++part.counts[colours_[c]];
  }
  for (const int c : members) {
    const auto [first, second] = contacts[c];
    crowds_[c] = static_cast<std::uint8_t>(
        std::min(std::popcount(taken_[first]), std::popcount(taken_[second])));
  }
}

void Colouring::place(std::span<const int> members, int first_pack, Part& part) {
  part.batches.clear();
  std::array<int, max_colours + 1> next_lanes{};
  for (int colour = 0; colour < max_colours && part.counts[colour] > 0; ++colour) {
    next_lanes[colour] = first_pack * float_lanes;
    for (int left = packs_for(part.counts[colour]); left > 0; left -= max_batch_packs) {
      part.batches.push_back({first_pack, std::min(left, max_batch_packs)});
      first_pack += part.batches.back().packs;
    }
  }
  next_lanes[max_colours] = first_pack * float_lanes;
  for (const int c : members) {
    int& next = next_lanes[colours_[c]];
    lanes_[next] = c;
    // A contact without a colour has a pack to itself.
    if (colours_[c] == max_colours) part.batches.push_back({next / float_lanes, 1});
    next += colours_[c] == max_colours ? float_lanes : 1;
  }
}

void Colouring::assign(std::span<const BodyIndexPair> contacts, int bodies, const Tiling& tiling,
                       std::span<const std::vector<int>> members) {
  parts_.resize(tiling.parts());
  colours_.resize(contacts.size());
  crowds_.resize(contacts.size());
  taken_.resize(bodies);
  tiling.for_each_part([&](int p) { colour(contacts, members[p], parts_[p]); });

  first_packs_.assign(1, 0);
  for (const Part& part : parts_) {
    int count = part.counts[max_colours];
    for (int colour = 0; colour < max_colours; ++colour) count += packs_for(part.counts[colour]);
    first_packs_.push_back(first_packs_.back() + count);
  }
  lanes_.assign(packs() * float_lanes, -1);
  for_each_index(tiling.parts(), 2, [&](int p) { place(members[p], first_packs_[p], parts_[p]); });
}

}  // namespace cairn
