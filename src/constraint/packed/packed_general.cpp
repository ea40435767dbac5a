#include "constraint/packed/packed_general.hpp"

#include <algorithm>

#include "body/modes.hpp"

namespace cairn {

void PackedGeneral::write_twist(const WrenchRows::Side& side, std::span<SimdFloat> numbers) const {
  const auto [c, inverse_length] = layout().twist_compliance(side.body);
  for (int i = 0; i < 3; ++i) {
    const NodeFloats v = rounded(side.linear[i]);
    const NodeFloats w =
        rounded(inverse_length * (side.angular[i] + cross(side.arm, side.linear[i])));
    numbers[i] = SimdFloat{v[0], v[1], v[2], 0, w[0], w[1], w[2], 0};
    numbers[3 + i] = SimdFloat{c[3] * v[0],
                               c[3] * v[1],
                               c[3] * v[2],
                               0,
                               c[0] * w[0] + c[4] * w[1] + c[6] * w[2],
                               c[4] * w[0] + c[1] * w[1] + c[5] * w[2],
                               c[6] * w[0] + c[5] * w[1] + c[2] * w[2],
                               0};
  }
}

void PackedGeneral::write_modes(const WrenchRows& part, const WrenchRows::Side& side,
                                std::span<SimdFloat> numbers) const {
  const BodyModes modes(bodies(), side.body, layout().response());
  const auto entries = numbers_of(numbers);
  const std::size_t length = entries.size() / 6;
  for (int m = 0; m < modes.count; ++m) {
    const Vec3 value = layout().root_of_sharers(side.body) * part.value_in(side, modes.fields[m]);
    for (int i = 0; i < 3; ++i)
      entries[i * length + m] = entries[(3 + i) * length + m] = static_cast<float>(value[i]);
  }
}

void PackedGeneral::write_nodes(const WrenchRows& part, const WrenchRows::Side& side,
                                std::span<SimdFloat> numbers) const {
  const std::size_t registers = numbers.size() / 6;
  for (const auto& [node, factor] : part.terms_of(side)) {
    const Mat3 own =
        layout().root_of_sharers(side.body) * (factor * bodies().rotations()[side.body]);
    const int slot = layout().slot_of(side.body, node);
    const std::array<FloatColumns::Term, 1> whole{{{slot, 1}}};
    for (int i = 0; i < 3; ++i) {
      const NodeFloats line = rounded(own[i]);
      for (int j = 0; j < 3; ++j)
        numbers_of(numbers.subspan(i * registers))[3 * slot + j] += line[j];
      layout().columns_of(side.body)->add_response(whole, {line[0], line[1], line[2]},
                                                   &numbers[(3 + i) * registers]);
    }
  }
}

void PackedGeneral::add_side(const WrenchRows& part, const WrenchRows::Side& from, Side& to) {
  to = {place_of(from.body), layout().registers_of(from.body), numbers_.size()};
  is_single_ = is_single_ && to.registers == 1;
  numbers_.resize(to.first + 6 * static_cast<std::size_t>(to.registers));
  const auto numbers = std::span(numbers_).subspan(to.first);
  const StateForm form = layout().form_of(from.body);
  if (form == StateForm::twist) write_twist(from, numbers);
  if (form == StateForm::modes) write_modes(part, from, numbers);
  if (form == StateForm::nodes) write_nodes(part, from, numbers);
}

void PackedGeneral::lay_out(std::span<const Contact> contacts) {
  const auto members = colouring().lanes();
  lanes_.resize(members.size());
  numbers_.assign(6, SimdFloat{});
  is_single_ = true;
  for (std::size_t lane = 0; lane < members.size(); ++lane) {
    const int row = members[lane];
    const bool is_contact = row >= 0 && row < rows().size();
    of_contacts_.clear();
    if (is_contact) of_contacts_.add_contact(contacts[row], rows().frame(row));
    const WrenchRows& part = is_contact ? of_contacts_ : wrenches_;
    const auto sides = row < 0 ? std::span<const WrenchRows::Side>()
                               : part.sides_of(is_contact ? 0 : row - rows().size());
    for (std::size_t s = 0; s < 2; ++s) {
      if (s < sides.size()) {
        add_side(part, sides[s], lanes_[lane][s]);
      } else {
        lanes_[lane][s] = {.place = lanes_[lane - lane % float_lanes][0].place};
      }
    }
  }
}

template <bool Single>
[[gnu::always_inline]] inline Triple<SimdFloat> PackedGeneral::gather_pack(
    int pack, const SimdFloat* states) const {
  const std::array<Side, 2>* const lanes = &lanes_[static_cast<std::size_t>(pack) * float_lanes];
  return sums_by_lane([&](int lane) __attribute__((always_inline)) {
    Triple<SimdFloat> sums;
    for (const Side& side : lanes[lane]) {
      const int registers = Single ? 1 : side.registers;
      const SimdFloat* const lines = &numbers_[side.first];
      for (int r = 0; r < registers; ++r) {
        for (int i = 0; i < 3; ++i) sums[i] += lines[i * registers + r] * states[side.place + r];
      }
    }
    return sums;
  });
}

template <bool Single>
[[gnu::always_inline]] inline void PackedGeneral::push_pack(int pack,
                                                            std::span<const SimdFloat, 3> impulses,
                                                            SimdFloat* states) const {
  const std::array<Side, 2>* const lanes = &lanes_[static_cast<std::size_t>(pack) * float_lanes];
  const SimdFloat* const numbers = numbers_.data();
  const auto given = numbers_of(impulses);
  for (int lane = 0; lane < float_lanes; ++lane) {
    const float x = given[lane];
    const float y = given[float_lanes + lane];
    const float z = given[2 * float_lanes + lane];
    for (const auto [place, count, first] : lanes[lane]) {
      const std::ptrdiff_t registers = Single ? 1 : count;
      const SimdFloat* const responses = numbers + first + 3 * registers;
      for (int r = 0; r < registers; ++r) {
        states[place + r] +=
            x * responses[r] + y * responses[registers + r] + z * responses[2 * registers + r];
      }
    }
  }
}

void PackedGeneral::gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
                           BatchVectors& velocities) const {
  for (int p = 0; p < batch.packs; ++p) {
    const int pack = batch.first_pack + p;
    velocities[p] = (is_single_ ? gather_pack<true>(pack, states.data())
                                : gather_pack<false>(pack, states.data()))
                        .components;
  }
}

void PackedGeneral::push(const Colouring::Batch& batch, const BatchVectors& impulses,
                         std::span<SimdFloat> states) const {
  for (int p = 0; p < batch.packs; ++p) {
    const int pack = batch.first_pack + p;
    is_single_ ? push_pack<true>(pack, impulses[p], states.data())
               : push_pack<false>(pack, impulses[p], states.data());
  }
}

void PackedGeneral::apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) {
  for_each_pack(impulses, [&](int pack, const Triple<SimdFloat>& given) {
    push_pack<false>(pack, given.components, states.data());
  });
}

}  // namespace cairn
