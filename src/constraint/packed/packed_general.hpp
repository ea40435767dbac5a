#pragma once

#include <array>
#include <span>
#include <vector>

#include "constraint/packed/packed_kernel.hpp"
#include "constraint/wrenches/wrench_rows.hpp"

namespace cairn {

/// A block of any rows, between bodies of any forms. Each side of a row has a dense line of H for
/// each of its components, over its body's whole state, and the response to each.
class PackedGeneral final : public PackedKernel {
 public:
  /// `wrenches` are the rows after the contacts'. All three must outlive this object.
  PackedGeneral(const ContactRows& contacts, const PackedStates& states, const WrenchRows& wrenches)
      : PackedKernel(contacts, states), wrenches_(wrenches), of_contacts_(states.bodies()) {}

  void lay_out(std::span<const Contact> contacts) override;
  void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
              BatchVectors& velocities) const override;
  void push(const Colouring::Batch& batch, const BatchVectors& impulses,
            std::span<SimdFloat> states) const override;
  void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) override;

 private:
  /// One that a row lacks has a register of zeros, on the body of its pack's first.
  struct Side {
    int place = 0;
    int registers = 1;
    std::size_t first = 0;  ///< of its three lines, which its three responses follow
  };

  void add_side(const WrenchRows& part, const WrenchRows::Side& from, Side& to);
  void write_twist(const WrenchRows::Side& side, std::span<SimdFloat> numbers) const;
  void write_modes(const WrenchRows& part, const WrenchRows::Side& side,
                   std::span<SimdFloat> numbers) const;
  void write_nodes(const WrenchRows& part, const WrenchRows::Side& side,
                   std::span<SimdFloat> numbers) const;

  // `Single` says that every side has one register.
  template <bool Single>
  [[nodiscard]] Triple<SimdFloat> gather_pack(int pack, const SimdFloat* states) const;
  template <bool Single>
  void push_pack(int pack, std::span<const SimdFloat, 3> impulses, SimdFloat* states) const;

  const WrenchRows& wrenches_;
  WrenchRows of_contacts_;
  std::vector<std::array<Side, 2>> lanes_;
  std::vector<SimdFloat> numbers_;
  bool is_single_ = true;
};

}  // namespace cairn
