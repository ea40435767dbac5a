#pragma once

#include <memory>

#include "body/elements/element_model.hpp"
#include "body/figure.hpp"
#include "body/kinematics.hpp"
#include "body/mass_properties.hpp"
#include "body/material.hpp"

namespace cairn {

/// What a moving body is, apart from its shape.
struct Make {
  Kinematics kinematics = Kinematics::finite_element;
  Material material{};
  Scheme scheme = Scheme::linearly_implicit;

  bool operator==(const Make&) const = default;

  /// c of the step's matrix A = M + c K.
  [[nodiscard]] double stiffness_weight(double time_step) const {
    if (scheme == Scheme::fully_explicit) return 0;
    return material.damping * time_step / 2 + time_step * time_step / 4;
  }
};

/// The four vectors that stand for a rigid or pseudo-rigid body in the nodal arrays.
inline constexpr int affine_nodes = 4;

/// What equal bodies share, in their own frame, whose origin is the centre of mass.
class Prototype {
 public:
  /// `solid` may be anywhere in space. Finite elements need a mesh.
  Prototype(const Solid& solid, const Make& make, double time_step);
  Prototype(const Prototype&) = delete;
  Prototype& operator=(const Prototype&) = delete;
  ~Prototype() = default;

  [[nodiscard]] const Make& make() const { return make_; }
  [[nodiscard]] const Figure& figure() const { return figure_; }
  [[nodiscard]] const MassProperties& inertia() const { return inertia_; }
  [[nodiscard]] double volume() const { return inertia_.mass / make_.material.density; }

  /// Whether the body is rigid or pseudo-rigid, and so moves by one affine map.
  [[nodiscard]] bool is_affine() const { return !elements_; }
  /// Unless it is affine.
  [[nodiscard]] const ElementModel& elements() const { return *elements_; }

  /// A body's entries in the nodal arrays, and the first of them that contacts can act on.
  [[nodiscard]] int node_count() const {
    return is_affine() ? affine_nodes : static_cast<int>(figure_.mesh().nodes.size());
  }
  [[nodiscard]] int contact_node_count() const {
    return is_affine() ? affine_nodes : figure_.surface_node_count();
  }
  [[nodiscard]] int freedom_count() const {
    return make_.kinematics == Kinematics::rigid ? 6 : 3 * node_count();
  }

 private:
  Make make_;
  Figure figure_;
  MassProperties inertia_;
  std::unique_ptr<ElementModel> elements_;
};

}  // namespace cairn
