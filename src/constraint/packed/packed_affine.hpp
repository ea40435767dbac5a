#pragma once

#include <span>
#include <vector>

#include "constraint/packed/packed_kernel.hpp"

namespace cairn {

/// The block of contacts between pseudo-rigid bodies, as G Gᵀ. G = H C for the bodies' modes C, and
/// a body's state is its part of Gᵀ R.
class PackedAffine final : public PackedKernel {
 public:
  using PackedKernel::PackedKernel;

  void lay_out(std::span<const Contact> contacts) override;
  void apply_inverse(std::span<const Vec3> impulses, std::span<SimdFloat> states) override;
  void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
              BatchVectors& velocities) const override;
  void push(const Colouring::Batch& batch, const BatchVectors& impulses,
            std::span<SimdFloat> states) const override;

 private:
  void set_root(int body);
  void set_rows(const Contact& contact, const Mat3& frame, SimdFloat* rows) const;
  void push_pack(int pack, std::span<const SimdFloat, 3> impulses, SimdFloat* states) const;

  std::vector<SimdFloat> roots_;  ///< each body's C, with a row for each number of an AffineField

  // For each lane:
  std::vector<BodyIndexPair> lane_places_;  ///< of its bodies' states
  /// Its three rows of G on the first body, and then on the second. Those that it lacks are zero.
  std::vector<SimdFloat> lane_rows_;
};

}  // namespace cairn
