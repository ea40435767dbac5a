#pragma once

#include <span>
#include <vector>

#include "constraint/delassus/contact_rows.hpp"
#include "constraint/packed/packed_states.hpp"
#include "core/simd/transposes.hpp"
#include "solver/packed/packed_delassus.hpp"

namespace cairn {

/// What the blocks of the packed form do alike, whatever their bodies are.
class PackedKernel : public PackedBlock {
 public:
  /// Both must outlive this object.
  PackedKernel(const ContactRows& rows, const PackedStates& states)
      : rows_(rows), states_(states) {}

  /// Takes the rows that `members` lists for each part of the tiling. `ends` are of all rows.
  void colour(std::span<const BodyIndexPair> ends, std::span<const std::vector<int>> members) {
    colouring_.assign(ends, static_cast<int>(bodies().all().size()), rows_.tiling(), members);
  }
  /// Once the packs and the states have their places.
  virtual void lay_out(std::span<const Contact> contacts) = 0;

  [[nodiscard]] const Colouring& colouring() const final { return colouring_; }

  /// Adds the response to the impulses of its rows. `impulses` are of all rows.
  virtual void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) = 0;

 protected:
  [[nodiscard]] const ContactRows& rows() const { return rows_; }
  [[nodiscard]] const PackedStates& layout() const { return states_; }
  [[nodiscard]] const Bodies& bodies() const { return states_.bodies(); }
  [[nodiscard]] int place_of(int body) const { return states_.place_of(body); }
  [[nodiscard]] bool has_state(int body, StateForm form) const {
    return place_of(body) >= 0 && states_.form_of(body) == form;
  }

  /// Calls add(pack, its impulses) for each pack, on all threads. An idle lane has any impulse.
  template <class Add>
  void for_each_pack(std::span<const Vec3> impulses, const Add& add) const {
    rows_.tiling().for_each_part([&](int part) {
      for (int p = colouring_.first_pack(part); p < colouring_.first_pack(part + 1); ++p) {
        NodesByLane given{};
#pragma GCC unroll 8
        for (int lane = 0; lane < float_lanes; ++lane)
          given[lane] = rounded(impulses[colouring_.contact_or_first(p, lane)]);
        add(p, by_component(given));
      }
    });
  }

 private:
  const ContactRows& rows_;
  const PackedStates& states_;
  Colouring colouring_;
};

}  // namespace cairn
