#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/element_face.hpp"
#include "core/signal.hpp"
#include "core/step_context.hpp"
#include "geometry/contact_point.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// The stages in which a load acts.
struct StageSet {
  std::vector<int> indices{};  ///< in order; empty for all

  [[nodiscard]] bool has(int stage) const {
    return indices.empty() || std::ranges::binary_search(indices, stage);
  }
};

/// What a load is multiplied by in a step: its signal's mean, or in a static step the last value.
[[nodiscard]] inline double load_factor(const Signal& signal, const StageSet& stages,
                                        const StepContext& step) {
  if (!stages.has(step.stage)) return 0;
  if (step.is_static) return signal.value(step.end);
  const double end = step.start + step.length;
  return signal.integrate(step.start, end).once / (end - step.start);
}

/// A load or a support on one set of a finite-element body. Its vectors are in space.
struct BodyLoad {
  enum class Kind { support, pressure, force, pretension };

  int index = 0;  ///< among the model's loads, which identifies it
  Kind kind = Kind::support;
  bool on_sides = false;  ///< `set` labels a side set, and otherwise a node set
  Label set{};
  std::array<bool, 3> components{true, true, true};  ///< that a support holds
  double pressure = 0;                               ///< or a bolt's tension, or a temperature
  Vec3
      vector{};  ///< a support's velocity, or the force on a unit of area or on one node. That of a
                 /// pretension is its axis, in the mesh's frame, or zero
  Signal signal{ConstantWave{1}};
  StageSet stages{};

  bool operator==(const BodyLoad& other) const { return index == other.index; }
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
