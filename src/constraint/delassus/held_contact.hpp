#pragma once

#include <optional>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// A contact with a body that has supports. Along an axis on which both its sides are held, no
/// impulse moves it, so its block of W is singular.
class HeldContact {
 public:
  /// None if neither side has supports, or one is a body without them, which moves every way.
  [[nodiscard]] static std::optional<HeldContact> of(const Contact& contact, const Bodies& bodies,
                                                     Response response);

  /// Whether the supports, and not the contact, decide its gap.
  [[nodiscard]] bool has_fixed_gap() const;

  /// A positive definite stand-in for its block of W, which is in the rows of `frame`. The held
  /// axes get a compliance like that of the others, so that they do not dominate the merit.
  [[nodiscard]] Mat3 definite_block(const Mat3& block, const Mat3& frame) const;

 private:
  Vec3 freedom_;  ///< along each axis, of the freer side; see Supports
  Vec3 normal_;
  double inverse_mass_ = 0;
  Response response_ = Response::elastic;
};

/// Whether supports keep impulses, with that response, from changing the contact's gap.
[[nodiscard]] inline bool has_fixed_gap(const Contact& contact, const Bodies& bodies,
                                        Response response) {
  const auto held = HeldContact::of(contact, bodies, response);
  return held && held->has_fixed_gap();
}

}  // namespace cairn
