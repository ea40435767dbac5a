#pragma once

#include <array>

#include "body/bodies.hpp"

namespace cairn {

/// The columns of a C with C Cᵀ = A⁻¹, as fields of velocity about the body's centre. Six are rigid
/// motions, and a pseudo-rigid body has six more.
struct BodyModes {
  /// Of an owned body or a ghost, at the half step. count_of() must not be zero for it.
  BodyModes(const Bodies& bodies, int body, Response response);

  /// Zero for a mesh that answers as it is.
  [[nodiscard]] static int count_of(const Prototype& prototype, Response response) {
    if (response == Response::rigid) return 6;
    if (!prototype.is_affine()) return 0;
    return prototype.properties().kinematics == Kinematics::rigid ? 6 : 12;
  }

  int count;
  std::array<AffineField, 12> fields{};
};

}  // namespace cairn
