#include "body/loads/bolt.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// The square of the deviator has its greatest eigenvalue along the odd axis, and squaring it again
/// and again leaves only that.
Vec3 odd_axis(const Mat3& second_moment) {
  Mat3 power = second_moment - Mat3::diagonal(trace(second_moment) / 3);
  if (frobenius_norm(power) < 1e-9 * trace(second_moment)) return {0, 0, 1};
  for (int squaring = 0; squaring < 12; ++squaring) {
    power = 1 / frobenius_norm(power) * power;
    power = power * power;
  }
  return normalized(std::ranges::max(power.rows, {}, [](const Vec3& row) { return norm(row); }));
}

}  // namespace

Bolt::Bolt(const Mesh& mesh, const MassProperties& inertia, const Material& material,
           const BodyLoad& load)
    : load_(&load),
      axis_(load.vector != Vec3{} ? normalized(load.vector) : odd_axis(inertia.second_moment)),
      jump_(mesh.nodes.size()) {
  const auto height = [&](const Vec3& node) { return dot(node, axis_); };
  const auto [lowest, highest] = std::ranges::minmax(mesh.nodes, {}, height);
  const double length = height(highest - lowest);
  const std::vector<NodeWeight> at = loaded_nodes(mesh, load);
  const double section =
      std::min(height(at.empty() ? 0.5 * (lowest + highest) : mesh.nodes[at[0].node]),
               height(highest) - 2e-6 * length);
  double beyond = 0;
  for (std::size_t i = 0; i < jump_.size(); ++i) {
    if (height(mesh.nodes[i]) <= section + 1e-6 * length) continue;
    jump_[i] = axis_;
    beyond += inertia.node_masses[i] / inertia.mass;
  }
  for (Vec3& node : jump_) node -= beyond * axis_;
  compliance_ = length * length * material.density / (material.young_modulus * inertia.mass);
}

bool Bolt::is_turned_in(const StepContext& step) const {
  return step.is_static && load_->stages.has(step.stage) &&
         (step.stage == load_->stages.indices.front() ||
          load_->signal.value(step.end) != load_->signal.value(step.start));
}

double Bolt::tighten(double tension, double wanted, Tightening& state) const {
  constexpr double boldest = 4;  // as while the head crosses a clearance
  if (state.compliance == 0) state.compliance = compliance_;
  if (state.last_change != 0) {
    const double stiffness = (tension - state.last_tension) / state.last_change;
    state.compliance =
        std::max(1 / std::max(stiffness, 1 / (boldest * state.compliance)), compliance_ / 100);
  }
  state.last_tension = tension;
  state.last_change = state.compliance * (wanted - tension);
  state.shortening += state.last_change;
  return state.last_change;
}

}  // namespace cairn
