#pragma once

#include <span>
#include <vector>

#include "body/loads/body_load.hpp"
#include "body/sharers.hpp"
#include "core/rigid_map.hpp"

namespace cairn {

/// The pressures and forces on one mesh.
class AppliedLoads {
 public:
  AppliedLoads() = default;
  /// It takes those of `loads` that are pressures or forces. They must outlive this object.
  AppliedLoads(const Mesh& mesh, std::span<const BodyLoad> loads, Sharers sharers = {});

  [[nodiscard]] bool empty() const { return parts_.empty(); }

  /// Adds the consistent nodal forces of a step.
  ///
  /// The nodes are at `shape`, which `frame` takes into space, and `forces` are in the same frame.
  /// A pressure acts on the faces as they are there. `totals` has an entry for each of the loads.
  void add_forces(const StepContext& step, const RigidMap& frame, std::span<const Vec3> shape,
                  std::span<Vec3> forces, std::span<Resultant> totals) const;

 private:
  struct Part {
    int load = 0;
    std::vector<ElementFace> faces{};  ///< of a pressure
    std::vector<NodeWeight> nodes{};   ///< of a force
  };

  std::span<const BodyLoad> loads_;
  Sharers sharers_;
  std::vector<Part> parts_;
};

}  // namespace cairn
