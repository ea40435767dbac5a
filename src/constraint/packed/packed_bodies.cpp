#include "constraint/packed/packed_bodies.hpp"

#include <algorithm>

#include "core/chunks.hpp"

namespace cairn {
namespace {

/// With fewer, laying them out costs more than it saves.
constexpr int min_packed_contacts = 48;

}  // namespace

bool PackedBodies::assign(std::span<const Contact> contacts) {
  if (ranks_.count(rows_.size()) < min_packed_contacts) return false;
  const auto bodies = static_cast<int>(bodies_.all().size());
  if (ranks_.any(!colouring_.assign(rows_.ends(), bodies, tiling()) || !place_states()))
    return false;
  lay_out(contacts);
  if (ranks_.size() > 1) list_shared();
  return true;
}

bool PackedBodies::place_states() {
  places_.assign(bodies_.all().size(), -1);
  int size = 0;
  bool holds_all = true;
  const auto place = [&](int body) {
    if (places_[body] >= 0) return;
    places_[body] = size;
    size += registers_of(body);
    holds_all = holds_all && size > places_[body];
  };
  for (const int c : tiling().order()) {
    place(rows_.ends()[c].first);
    place(rows_.ends()[c].second);
  }
  for (int body = 0; ranks_.size() > 1 && body < std::ssize(places_); ++body) {
    if (ghosts_.sharers(body) > 1) place(body);
  }
  states_.resize(size);
  return holds_all;
}

void PackedBodies::list_shared() {
  shared_.clear();
  shares_.clear();
  std::vector<int> starts{0};
  for (int body = 0; body < std::ssize(places_); ++body) {
    const int sharers = ghosts_.sharers(body);
    const int registers = sharers > 1 ? registers_of(body) : 0;
    for (int r = 0; r < registers; ++r) {
      shared_.push_back(places_[body] + r);
      shares_.push_back(1 / static_cast<float>(sharers));
    }
    starts.push_back(static_cast<int>(shared_.size()));
  }
  ghosts_.set_runs(starts);
  agreed_.resize(shared_.size());
  changes_.resize(shared_.size());
}

void PackedBodies::note_shared(std::span<const SimdFloat> states) {
  for (std::size_t i = 0; i < shared_.size(); ++i) agreed_[i] = states[shared_[i]];
}

void PackedBodies::reconcile(std::span<SimdFloat> states) {
  if (ranks_.size() == 1) return;
  for (std::size_t i = 0; i < shared_.size(); ++i) changes_[i] = states[shared_[i]] - agreed_[i];
  ghosts_.add_up_runs(changes_);
  for (std::size_t i = 0; i < shared_.size(); ++i)
    states[shared_[i]] = agreed_[i] + shares_[i] * changes_[i];
}

void PackedBodies::multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) {
  fill_chunks(states_, SimdFloat{});
  note_shared(states_);
  apply_inverse(impulses, states_);
  reconcile(states_);
  for_each_chunk(colouring_.packs(), min_threaded_float_packs, [&](int begin, int end) {
    BatchVectors sums{};
    for (int first = begin; first < end; first += Colouring::max_batch_packs) {
      const int packs = std::min(Colouring::max_batch_packs, end - first);
      gather({first, packs}, states_, sums);
      for (int p = 0; p < packs; ++p) {
        const int* const lanes = &colouring_.lanes()[(first + p) * float_lanes];
        for (int lane = 0; lane < float_lanes && lanes[lane] >= 0; ++lane) {
          velocities[lanes[lane]] = {sums[p][0][lane], sums[p][1][lane], sums[p][2][lane]};
        }
      }
    }
  });
}

}  // namespace cairn
