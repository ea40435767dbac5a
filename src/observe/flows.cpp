#include "observe/flows.hpp"

#include <algorithm>
#include <utility>

namespace cairn {
namespace {

std::vector<char> flags_of(const Model& model, const std::vector<std::string>& names) {
  std::vector<char> flags(model.groups.size());
  std::ranges::transform(model.groups, flags.begin(), [&](const Group& group) {
    return names.empty() || std::ranges::count(names, group.name) > 0;
  });
  return flags;
}

/// Whether the line from `end` back by `travel` meets the sink, so that a fast body cannot skip it.
bool passes_through(const Sink& sink, const Vec3& end, const Vec3& travel) {
  double from = 0;
  double to = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double past_lower = end[axis] - sink.lower[axis];
    const double past_upper = end[axis] - sink.upper[axis];
    if (travel[axis] == 0) {
      if (past_lower < 0 || past_upper > 0) return false;
      continue;
    }
    from = std::max(from, std::min(past_lower / travel[axis], past_upper / travel[axis]));
    to = std::min(to, std::max(past_lower / travel[axis], past_upper / travel[axis]));
  }
  return from <= to;
}

/// 1 along the normal, −1 against it, and 0 if the line does not cross.
double crossing(const Gauge& gauge, const Vec3& start, const Vec3& end) {
  const double before = dot(start - gauge.point, gauge.normal);
  const double after = dot(end - gauge.point, gauge.normal);
  if ((before > 0) == (after > 0)) return 0;
  const Vec3 place = start + before / (before - after) * (end - start);
  if (gauge.radius > 0 && norm(place - gauge.point) > gauge.radius) return 0;
  return after > 0 ? 1 : -1;
}

}  // namespace

Flows::Flows(const Model& model, const Communicator& ranks)
    : ranks_(ranks),
      sinks_(model.sinks),
      gauges_(model.gauges),
      totals_(sinks_.size() + gauges_.size()) {
  for (const Sink& sink : sinks_) counts_group_.push_back(flags_of(model, sink.groups));
  for (const Gauge& gauge : gauges_) counts_group_.push_back(flags_of(model, gauge.groups));
}

bool Flows::add_up(std::vector<double> counts_and_masses, std::size_t first) {
  ranks_.sum_each(counts_and_masses);
  for (std::size_t i = 0; i < counts_and_masses.size() / 2; ++i) {
    totals_[first + i].bodies += counts_and_masses[2 * i];
    totals_[first + i].mass += counts_and_masses[2 * i + 1];
  }
  return std::ranges::any_of(counts_and_masses, [](double sum) { return sum != 0; });
}

bool Flows::drain(double h, const Joints& joints, Bodies& bodies) {
  if (sinks_.empty()) return false;
  std::vector<char> leaves(bodies.owned().size());
  std::vector<double> sums(2 * sinks_.size());
  for (std::size_t b = 0; b < leaves.size(); ++b) {
    const Body& body = bodies.owned()[b];
    const RigidMotion& motion = bodies.motions()[b];
    // A body that has only just entered has no way behind it.
    const bool has_moved = motion.centre != bodies.start_of(static_cast<int>(b)).shift;
    const Vec3 travel = has_moved ? h * motion.velocity : Vec3{};
    for (std::size_t s = 0; s < sinks_.size() && leaves[b] == 0; ++s) {
      if (counts_group_[s][body.identity.group] == 0 ||
          !passes_through(sinks_[s], motion.centre, travel) || joints.holds(body.identity.id)) {
        continue;
      }
      leaves[b] = 1;
      sums[2 * s] += 1;
      sums[2 * s + 1] += body.prototype->inertia().mass;
    }
  }
  if (std::ranges::count(leaves, 1) > 0) bodies.remove(leaves);
  return add_up(std::move(sums), 0);
}

void Flows::note_places(const Bodies& bodies) {
  if (gauges_.empty()) return;
  centres_.resize(bodies.motions().size());
  std::ranges::transform(bodies.motions(), centres_.begin(), &RigidMotion::centre);
}

void Flows::count_crossings(const Bodies& bodies) {
  if (gauges_.empty()) return;
  std::vector<double> sums(2 * gauges_.size());
  for (std::size_t g = 0; g < gauges_.size(); ++g) {
    for (std::size_t b = 0; b < centres_.size(); ++b) {
      const double sign = crossing(gauges_[g], centres_[b], bodies.motions()[b].centre);
      const Body& body = bodies.owned()[b];
      if (sign == 0 || counts_group_[sinks_.size() + g][body.identity.group] == 0) continue;
      sums[2 * g] += sign;
      sums[2 * g + 1] += sign * body.prototype->inertia().mass;
    }
  }
  add_up(std::move(sums), sinks_.size());
}

}  // namespace cairn
