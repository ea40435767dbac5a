#include "constraint/packed/packed_affine.hpp"

#include <algorithm>

#include "body/modes.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

constexpr int root_registers = 2;
constexpr int field_numbers = 3 * affine_nodes;
constexpr int lane_registers = 6 * root_registers;

/// states += Gᵀ (x, y, z), for one contact.
[[gnu::always_inline]] inline void add_to_states(const SimdFloat* rows, BodyIndexPair places,
                                                 float x, float y, float z, SimdFloat* states) {
  for (const int place : {places.first, places.second}) {
    for (int r = 0; r < root_registers; ++r) {
      states[place + r] +=
          x * rows[r] + y * rows[root_registers + r] + z * rows[2 * root_registers + r];
    }
    rows += 3 * root_registers;
  }
}

/// The terms of G states, for one contact. Each component is the sum of its lanes.
[[gnu::always_inline]] inline Triple<SimdFloat> terms_of_states(const SimdFloat* rows,
                                                                BodyIndexPair places,
                                                                const SimdFloat* states) {
  Triple<SimdFloat> sums;
  for (int r = 0; r < root_registers; ++r) {
    for (int i = 0; i < 3; ++i) {
      const SimdFloat term = rows[i * root_registers + r] * states[places.first + r] +
                             rows[(3 + i) * root_registers + r] * states[places.second + r];
      sums[i] = r == 0 ? term : sums[i] + term;
    }
  }
  return sums;
}

}  // namespace

void PackedAffine::set_rows(const Contact& contact, const Mat3& frame, SimdFloat* rows) const {
  std::array<std::array<float, 3>, 3> axes{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) axes[i][j] = static_cast<float>(frame[i][j]);
  }
  if (contact.on_obstacle())
    std::fill_n(rows + 3 * root_registers, 3 * root_registers, SimdFloat{});
  contact.for_each_side([&](int body, const SurfacePoint& point, double sign) {
    const SimdFloat* const c = &roots_[static_cast<std::size_t>(place_of(body)) * field_numbers];
    for (int r = 0; r < root_registers; ++r) {
      Triple<SimdFloat> along;  // the rows for the axes of space
      for (int k = 0; k < 4; ++k) {
        const auto weight = static_cast<float>(sign * point.weights[k]);
        for (int j = 0; j < 3; ++j) along[j] += weight * c[(4 * j + k) * root_registers + r];
      }
      for (int i = 0; i < 3; ++i) {
        rows[i * root_registers + r] =
            axes[i][0] * along[0] + axes[i][1] * along[1] + axes[i][2] * along[2];
      }
    }
    rows += 3 * root_registers;
  });
}

void PackedAffine::set_root(int body) {
  constexpr int length = root_registers * float_lanes;
  const BodyModes modes(bodies(), body, Response::elastic);
  const auto c = numbers_of(std::span(roots_).subspan(
      static_cast<std::size_t>(place_of(body)) * field_numbers, field_numbers * root_registers));
  std::ranges::fill(c, 0.0F);
  const double factor = layout().root_of_sharers(body);
  for (int m = 0; m < modes.count; ++m) {
    std::array<Vec3, affine_nodes> field;
    modes.fields[m].write(field);
    for (int k = 0; k < field_numbers; ++k)
      c[k * length + m] = static_cast<float>(factor * flat_view(field)[k]);
  }
}

void PackedAffine::lay_out(std::span<const Contact> contacts) {
  roots_.resize(static_cast<std::size_t>(field_numbers) * layout().size());
  for_each_index(std::ssize(bodies().all()), min_threaded_contacts, [&](int body) {
    if (has_state(body, StateForm::modes)) set_root(body);
  });

  const auto lanes = colouring().lanes();
  lane_places_.resize(lanes.size());
  lane_rows_.resize(lane_registers * lanes.size());
  for_each_index(std::ssize(lanes), min_threaded_contacts, [&](int lane) {
    SimdFloat* const lane_rows = &lane_rows_[static_cast<std::size_t>(lane) * lane_registers];
    const int c = lanes[lane];
    // An idle lane adds zeros to the bodies of its pack's first.
    const auto [first, second] =
        rows().ends()[colouring().contact_or_first(lane / float_lanes, lane % float_lanes)];
    lane_places_[lane] = {place_of(first), place_of(second)};
    if (c >= 0) return set_rows(contacts[c], rows().frame(c), lane_rows);
    std::fill_n(lane_rows, lane_registers, SimdFloat{});
  });
}

void PackedAffine::gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
                          BatchVectors& velocities) const {
  for (int p = 0; p < batch.packs; ++p) {
    const std::size_t first = static_cast<std::size_t>(batch.first_pack + p) * float_lanes;
    const SimdFloat* const pack_rows = &lane_rows_[first * lane_registers];
    const BodyIndexPair* const places = &lane_places_[first];
    velocities[p] =
        sums_by_lane([&](int lane) __attribute__((always_inline)) {
          return terms_of_states(pack_rows + lane * lane_registers, places[lane], states.data());
        }).components;
  }
}

[[gnu::always_inline]] inline void PackedAffine::push_pack(int pack,
                                                           std::span<const SimdFloat, 3> impulses,
                                                           SimdFloat* states) const {
  const std::size_t first = static_cast<std::size_t>(pack) * float_lanes;
  const SimdFloat* const pack_rows = &lane_rows_[first * lane_registers];
  const BodyIndexPair* const places = &lane_places_[first];
  const auto numbers = numbers_of(impulses);
#pragma GCC unroll 8
  for (int lane = 0; lane < float_lanes; ++lane) {
    add_to_states(pack_rows + lane * lane_registers, places[lane], numbers[lane],
                  numbers[float_lanes + lane], numbers[2 * float_lanes + lane], states);
  }
}

void PackedAffine::push(const Colouring::Batch& batch, const BatchVectors& impulses,
                        std::span<SimdFloat> states) const {
  for (int p = 0; p < batch.packs; ++p) push_pack(batch.first_pack + p, impulses[p], states.data());
}

void PackedAffine::apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) {
  for_each_pack(impulses, [&](int pack, const Triple<SimdFloat>& given) {
    push_pack(pack, given.components, states.data());
  });
}

}  // namespace cairn
