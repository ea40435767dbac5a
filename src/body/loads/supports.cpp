#include "body/loads/supports.hpp"

namespace cairn {

Supports::Supports(const Mesh& mesh, std::span<const BodyLoad> loads, Sharers sharers)
    : loads_(loads), sharers_(sharers) {
  for (int l = 0; l < std::ssize(loads); ++l) {
    if (loads[l].kind != BodyLoad::Kind::support) continue;
    held_.resize(3 * mesh.nodes.size());
    Part& part = parts_.emplace_back(Part{l});
    const std::vector<NodeWeight> nodes = loaded_nodes(mesh, loads[l]);
    for (int axis = 0; axis < 3; ++axis) {
      if (!loads[l].components[axis]) {
        hold_whole_nodes_ = false;
        continue;
      }
      free_axes_[axis] = 0;
      for (const NodeWeight& term : nodes) {
        const int unknown = 3 * term.node + axis;
        if (held_[unknown] == 0) part.unknowns.push_back(unknown);
        held_[unknown] = 1;
      }
    }
  }
}

Vec3 Supports::freedom_at(Response response, const SurfacePoint& point) const {
  if (empty() || response == Response::rigid) return free_axes_;
  Vec3 free;
  double all = 0;
  for (int k = 0; k < point.count; ++k) {
    const auto [node, weight] = point.term(k);
    all += weight * weight;
    for (int axis = 0; axis < 3; ++axis) {
      if (held_[3 * node + axis] == 0) free[axis] += weight * weight;
    }
  }
  return free / all;
}

void Supports::prescribe(double from, double to, std::span<Vec3> velocities) const {
  for (const Part& part : parts_) {
    const BodyLoad& load = loads_[part.load];
    const Vec3 velocity = load.mean_signal(from, to) * load.vector;
    for (const int unknown : part.unknowns) flat(velocities)[unknown] = velocity[unknown % 3];
  }
}

void Supports::sum_reactions(const Vec3& centre, std::span<const Vec3> arms,
                             std::span<const Vec3> forces, std::span<Resultant> totals) const {
  for (const Part& part : parts_) {
    Resultant& total = totals[part.load] = {};
    for (const int unknown : part.unknowns) {
      Vec3 force;
      force[unknown % 3] = flat_view(forces)[unknown];
      total.add(centre + arms[unknown / 3], force);
    }
    sharers_.add_up(total);
  }
}

}  // namespace cairn
