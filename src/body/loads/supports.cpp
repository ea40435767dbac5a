#include "body/loads/supports.hpp"

#include <utility>

namespace cairn {

Supports::Supports(const Mesh& mesh, std::span<const BodyLoad> loads, Sharers sharers)
    : loads_(loads), sharers_(sharers) {
  for (int l = 0; l < std::ssize(loads); ++l) {
    if (loads[l].kind != BodyLoad::Kind::support) continue;
    held_.resize(3 * mesh.nodes.size());
    parts_.push_back({l, loaded_nodes(mesh, loads[l]), loads[l].stages.has(0)});
    hold_whole_nodes_ = hold_whole_nodes_ && loads[l].components == BodyLoad{}.components;
  }
  hold();
}

bool Supports::enter(int stage) {
  bool has_changed = false;
  for (Part& part : parts_) {
    const bool acts = loads_[part.load].stages.has(stage);
    has_changed = std::exchange(part.acts, acts) != acts || has_changed;
  }
  if (has_changed) hold();
  return has_changed;
}

void Supports::hold() {
  std::ranges::fill(held_, 0);
  free_axes_ = {1, 1, 1};
  for (Part& part : parts_) {
    part.unknowns.clear();
    for (int axis = 0; axis < 3 && part.acts; ++axis) {
      if (!loads_[part.load].components[axis]) continue;
      free_axes_[axis] = 0;
      for (const NodeWeight& term : part.nodes) {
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

void Supports::prescribe(double from, double to, double duration,
                         std::span<Vec3> velocities) const {
  for (const Part& part : parts_) {
    const BodyLoad& load = loads_[part.load];
    const Vec3 velocity = load.signal.integrate(from, to).once / duration * load.vector;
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
