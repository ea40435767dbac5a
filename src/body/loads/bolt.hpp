#pragma once

#include <array>
#include <span>
#include <vector>

#include "body/loads/body_load.hpp"
#include "body/mass_properties.hpp"

namespace cairn {

/// How far one bolt has been tightened.
struct Tightening {
  double shortening = 0;  ///< a
  double compliance = 0;  ///< Δa over the gain in tension, as last seen; zero before that

  // Before the last change of a, or zero:
  double last_change = 0;
  double last_tension = 0;

  [[nodiscard]] std::array<Vec3, 2> packed() const {
    return {Vec3{shortening, compliance, 0}, Vec3{last_change, last_tension, 0}};
  }
  [[nodiscard]] static Tightening of(std::span<const Vec3> packed) {
    return {packed[0][0], packed[0][1], packed[1][0], packed[1][1]};
  }
};

/// A mesh that is shortened across one section, as a bolt is by turning its nut.
///
/// With the displacement d that strains it, its nodes are at X + d − a φ, where φ is a step of one
/// unit along the axis at the section. So φ · K d is the tension there.
class Bolt {
 public:
  /// `load` is a pretension, and must outlive this object. Without an axis it takes the principal
  /// axis of inertia that differs most from the others, and without a set the middle of the length.
  Bolt(const Mesh& mesh, const MassProperties& inertia, const Material& material,
       const BodyLoad& load);

  [[nodiscard]] const BodyLoad& load() const { return *load_; }
  [[nodiscard]] const Vec3& axis() const { return axis_; }
  /// φ, less its mean.
  [[nodiscard]] std::span<const Vec3> jump() const { return jump_; }

  /// Whether the tension is prescribed, as in the first stage of the load and whenever its signal
  /// changes. Otherwise the length stays.
  [[nodiscard]] bool is_turned_in(const StepContext& step) const;

  /// One step of the secant method, from a `tension` in equilibrium. Returns the change of a.
  double tighten(double tension, double wanted, Tightening& state) const;

 private:
  const BodyLoad* load_;
  Vec3 axis_;
  std::vector<Vec3> jump_;
  double compliance_;  ///< of a bar of its length and volume
};

}  // namespace cairn
