#pragma once

#include <array>
#include <span>
#include <vector>

#include "constraint/packed/packed_bodies.hpp"

namespace cairn {

/// The packed W of rigid bodies. A body's state is one register, whose halves are its changes of
/// velocity and of ℓ ω. ℓ is about its radius of gyration, so that both halves have the same units.
class PackedRigid final : public PackedBodies {
 public:
  using PackedBodies::PackedBodies;

  void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
              BatchVectors& velocities) const override;
  void push(const Colouring::Batch& batch, const BatchVectors& impulses,
            std::span<SimdFloat> states) const override;

 private:
  using Places = std::array<int, float_lanes>;

  /// An obstacle has the place of the other body, and an idle lane has those of the first lane.
  struct Side {
    Places places{};
    Triple<SimdFloat> arm{};  ///< over ℓ
  };

  /// The frame is zero in an idle lane.
  struct Pack {
    Triple<SimdFloat> tangent{};  ///< the first; the second is normal × tangent
    Triple<SimdFloat> normal{};
    std::array<Side, 2> sides{};

    /// 1 where the second side is a body, and otherwise 0.
    [[nodiscard]] SimdFloat second_moves() const;
  };

  [[nodiscard]] int registers_of(int /*body*/) const override { return 1; }
  void lay_out(std::span<const Contact> contacts) override;
  void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) override;

  void set_body(int body);
  void set_pack(std::span<const Contact> contacts, int pack);
  void push_side(const Side& side, const Triple<SimdFloat>& impulse, SimdFloat* states) const;
  void push_pack(const Pack& pack, const Triple<SimdFloat>& impulse, SimdFloat* states) const;

  std::vector<Pack> packs_;

  // For each state:
  /// The entries 00, 11 and 22 of ℓ² I⁻¹, then 1 / m, and then the entries 01, 12 and 20.
  std::vector<SimdFloat> compliances_;
  std::vector<double> inverse_lengths_;  ///< 1 / ℓ
};

}  // namespace cairn
