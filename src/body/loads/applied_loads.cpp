#include "body/loads/applied_loads.hpp"

#include "mesh/face_loads.hpp"

namespace cairn {

AppliedLoads::AppliedLoads(const Mesh& mesh, std::span<const BodyLoad> loads, Sharers sharers)
    : loads_(loads), sharers_(sharers) {
  for (int l = 0; l < std::ssize(loads); ++l) {
    if (loads[l].kind == BodyLoad::Kind::pressure) {
      parts_.push_back({.load = l, .faces = loaded_faces(mesh, loads[l])});
    } else if (loads[l].kind == BodyLoad::Kind::force) {
      parts_.push_back({.load = l, .nodes = loaded_nodes(mesh, loads[l])});
    }
  }
}

void AppliedLoads::add_forces(const StepContext& step, const RigidMap& frame,
                              std::span<const Vec3> shape, std::span<Vec3> forces,
                              std::span<Resultant> totals) const {
  for (const Part& part : parts_) {
    const BodyLoad& load = loads_[part.load];
    const double signal = load_factor(load.signal, load.stages, step);
    Resultant own;
    const auto add = [&](int node, const Vec3& force) {
      forces[node] += force;
      own.add(shape[node], force);
    };
    for (const ElementFace& face : part.faces) {
      const auto areas = nodal_areas(shape, face);
      for (int i = 0; i < face.node_count(); ++i) {
        add(face.node(i), -signal * load.pressure * areas[i]);
      }
    }
    const Vec3 traction = signal * transpose_times(frame.rotation, load.vector);
    for (const auto& [node, weight] : part.nodes) add(node, weight * traction);
    sharers_.add_up(own);

    Resultant& total = totals[part.load] = {.moment = frame.rotation * own.moment};
    total.add(frame.shift, frame.rotation * own.force);
  }
}

}  // namespace cairn
