#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/element_face.hpp"
#include "core/signal.hpp"
#include "geometry/contact_point.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// A load or a support on one set of a finite-element body. Its vectors are in space.
struct BodyLoad {
  enum class Kind { support, pressure, force };

  int index = 0;  ///< among the model's loads, which identifies it
  Kind kind = Kind::support;
  bool on_sides = false;  ///< `set` labels a side set, and otherwise a node set
  Label set{};
  std::array<bool, 3> components{true, true, true};  ///< that a support holds
  double pressure = 0;
  Vec3 vector{};  ///< a support's velocity, or the force on a unit of area or on one node
  Signal signal{ConstantWave{1}};

  bool operator==(const BodyLoad& other) const { return index == other.index; }

  [[nodiscard]] double mean_signal(double from, double to) const {
    return signal.integrate(from, to).once / (to - from);
  }
};

/// Forces, summed in space.
struct Resultant {
  Vec3 force{};
  Vec3 moment{};  ///< about the origin

  void add(const Vec3& point, const Vec3& part) {
    force += part;
    moment += cross(point, part);
  }
};

// A mesh need not have the load's set.

/// The sides of a load on sides, and their faces.
[[nodiscard]] std::span<const Side> loaded_sides(const Mesh& mesh, const BodyLoad& load);
[[nodiscard]] std::vector<ElementFace> loaded_faces(const Mesh& mesh, const BodyLoad& load);

/// The nodes of the set in order, each once: with ∫ Nᵢ dA on sides, and otherwise with 1.
[[nodiscard]] std::vector<NodeWeight> loaded_nodes(const Mesh& mesh, const BodyLoad& load);

/// Whether the set has the same sides, or the same nodes, in both meshes.
[[nodiscard]] bool has_same_set(const Mesh& a, const Mesh& b, const BodyLoad& load);

}  // namespace cairn
