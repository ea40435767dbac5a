#pragma once

#include <array>
#include <span>

#include "core/simd/floats.hpp"
#include "solver/packed/colouring.hpp"

namespace cairn {

/// Some rows of H, with one kind of law, in packs.
class PackedBlock {
 public:
  /// An impulse or a velocity, for each row of a batch.
  using BatchVectors = std::array<std::array<SimdFloat, 3>, Colouring::max_batch_packs>;

  virtual ~PackedBlock() = default;

  [[nodiscard]] virtual const Colouring& colouring() const = 0;

  /// The velocities that the bodies' states give. They are zero in a lane without a row.
  virtual void gather(const Colouring::Batch& batch, std::span<const SimdFloat> states,
                      BatchVectors& velocities) const = 0;
  /// Adds impulses to the states.
  virtual void push(const Colouring::Batch& batch, const BatchVectors& impulses,
                    std::span<SimdFloat> states) const = 0;
};

/// W in single precision, as a sum over blocks of rows. It is several times as quick as the true
/// W, and serves where six digits are enough. The true W alone judges a solution.
///
/// It works through the bodies' states, which are linear in the impulses, and zero without any. As
/// in a sweep of the true W, each rank sees a body that k ranks share as k times lighter. So the
/// body's true state is the mean of theirs.
class PackedDelassus {
 public:
  virtual ~PackedDelassus() = default;

  /// velocities ≈ W impulses. Collective.
  virtual void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) = 0;

  [[nodiscard]] virtual const Tiling& tiling() const = 0;
  /// None is empty. Those of contacts come before that of their couples.
  [[nodiscard]] virtual std::span<const PackedBlock* const> blocks() const = 0;
  /// The length of an array of all the states.
  [[nodiscard]] virtual int state_size() const = 0;

  // Before and after a round of pushes. The ranks must agree on the states before it.
  virtual void note_shared(std::span<const SimdFloat> states) = 0;
  /// Makes them agree again. Collective.
  virtual void reconcile(std::span<SimdFloat> states) = 0;
};

}  // namespace cairn
