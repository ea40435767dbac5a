#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/names.hpp"
#include "io/check/advice.hpp"
#include "io/check/shape_measures.hpp"
#include "model/timeline.hpp"

namespace cairn {
namespace {

/// Of the bodies of one group.
struct StartingSpeeds {
  BoundingBox velocities;  ///< of the centres
  double spin = 0;
};

StartingSpeeds starting_speeds(const Group& group) {
  StartingSpeeds speeds{{group.velocity, group.velocity}, norm(group.angular_velocity)};
  if (!group.placements) return speeds;
  for (const Placement& place : *group.placements) {
    speeds.velocities.include(group.velocity + place.velocity);
    speeds.spin = std::max(speeds.spin, norm(place.angular_velocity));
  }
  return speeds;
}

double top_speed(const BoundingBox& velocities) {
  return norm(componentwise_max(velocities.upper, -velocities.lower));
}

/// A speed at which things may meet, and what gives it.
struct Approach {
  double speed = 0;
  std::string cause{};
};

Approach fastest_approach(const Model& model, const PreflightEstimate& estimate) {
  Approach fastest;
  const auto consider = [&](double speed, const std::string& cause) {
    if (speed > fastest.speed) fastest = {speed, cause};
  };
  BoundingBox velocities;
  for (const Group& group : model.groups) velocities.include(starting_speeds(group).velocities);
  consider(std::ranges::max((velocities.upper - velocities.lower).components),
           "the velocities at the start");
  for (const auto& [group, travel] : estimate.travels) {
    consider(travel.speed, "the motion of " + in_quotes(model.groups[group].name));
  }
  for (const Load& load : model.loads) {
    if (load.type != LoadType::velocity || !load.signal.empty()) continue;
    consider(norm(load.vector), "the load " + in_quotes(load.name));
  }
  const double gravity = norm(model.gravity);
  for (std::size_t g = 0; g < estimate.falls.size(); ++g) {
    const GroupFall& fall = estimate.falls[g];
    if (fall.least == BoundingBox::far) continue;
    // Even a body at rest gains a step's worth of speed if it loses its footing.
    const double gained =
        std::min(std::sqrt(2 * gravity * fall.greatest), gravity * time_of(model).end);
    consider(std::max(gained, gravity * time_of(model).step),
             "a fall of " + in_quotes(model.groups[g].name));
  }
  return fastest;
}

/// Rounded down to one digit.
std::string shorter_step(double step) {
  const double unit = std::pow(10, std::floor(std::log10(step)));
  return fmt::format("Shorten it to {:.1g} or less", unit * std::floor(step / unit));
}

void doubt_travel(const Model& model, const PreflightEstimate& estimate, Doubts& doubts) {
  const Group* thinnest = nullptr;
  double width = BoundingBox::far;
  for (const Group& group : model.groups) {
    if (group.kinematics == Kinematics::obstacle) continue;
    const double least = size_range(group).least;
    if (least < width) thinnest = &group;
    width = std::min(width, least);
  }
  const Approach approach = fastest_approach(model, estimate);
  const double distance = approach.speed * time_of(model).step;
  if (thinnest == nullptr || distance <= width / 2) return;
  doubts.emplace_back(
      "Time/Step",
      fmt::format("the step is too long: at the speed of {:.3g} from {}, one step covers {:.3g}, "
                  "and a body of {} is only {:.3g} across",
                  approach.speed, approach.cause, distance, in_quotes(thinnest->name), width),
      shorter_step(width / 4 / approach.speed));
}

void doubt_spins(const Model& model, Doubts& doubts) {
  for (const Group& group : model.groups) {
    const double spin = starting_speeds(group).spin;
    // A sphere has the same outline however far it turns.
    if (spin * time_of(model).step <= 0.5 || std::holds_alternative<SphereShape>(group.shape))
      continue;
    doubts.emplace_back("Time/Step",
                        fmt::format("the step is too long: {} turns by {:.3g} radians in one",
                                    in_quotes(group.name), spin * time_of(model).step),
                        shorter_step(0.1 / spin));
  }
}

void doubt_signals(const Model& model, Doubts& doubts) {
  constexpr std::size_t points_of_a_record = 100;  // a shorter table may hold a sudden rise
  const double step = time_of(model).step;
  for (const auto& [name, signal] : model.signals) {
    if (const double frequency = signal.highest_frequency(); frequency * step > 0.101) {
      doubts.emplace_back("Time/Step",
                          fmt::format("the step is too long: a cycle of {} has only {:.2g} steps",
                                      in_quotes(name), 1 / (frequency * step)),
                          shorter_step(0.05 / frequency));
    }
    const auto* table = std::get_if<TableWave>(&signal.wave);
    if (table == nullptr || table->times.size() < points_of_a_record) continue;
    const double spacing =
        (table->times.back() - table->times.front()) / static_cast<double>(table->times.size() - 1);
    if (step <= 2.01 * spacing) continue;
    doubts.emplace_back("Time/Step",
                        fmt::format("the step is too long: it spans {:.3g} points of {}",
                                    step / spacing, in_quotes(name)),
                        shorter_step(1.001 * spacing));
  }
}

/// Bodies that are thrown sideways may be aimed at something that is not under them.
bool is_thrown(const Group& group, const Model& model) {
  const BoundingBox velocities = starting_speeds(group).velocities;
  const auto is_target = [&](const Group& other) {
    return other.kinematics == Kinematics::obstacle &&
           !std::holds_alternative<PlaneShape>(other.shape);
  };
  return (norm(cross(velocities.lower, model.gravity)) > 0 ||
          norm(cross(velocities.upper, model.gravity)) > 0) &&
         std::ranges::any_of(model.groups, is_target);
}

std::string unsupported_text(const GroupFall& fall) {
  if (fall.first_unsupported < 0) return "nothing supports the bodies that it pours";
  if (fall.unsupported == 1) return fmt::format("nothing supports body {}", fall.first_unsupported);
  return fmt::format("nothing supports {} of its bodies, such as body {}", fall.unsupported,
                     fall.first_unsupported);
}

}  // namespace

Doubts step_doubts(const Model& model, const PreflightEstimate& estimate) {
  Doubts doubts;
  if (!model.stages.empty() && std::ranges::all_of(model.stages, &Stage::is_static)) return doubts;
  doubt_travel(model, estimate, doubts);
  doubt_spins(model, doubts);
  doubt_signals(model, doubts);
  return doubts;
}

Doubts support_doubts(const Model& model, const PreflightEstimate& estimate) {
  Doubts doubts;
  const double end = time_of(model).end;
  for (std::size_t g = 0; g < estimate.falls.size(); ++g) {
    const Group& group = model.groups[g];
    const GroupFall& fall = estimate.falls[g];
    if (group.kinematics == Kinematics::obstacle) continue;
    if (fall.unsupported > 0 && !is_thrown(group, model)) {
      doubts.emplace_back("Bodies/" + group.name,
                          unsupported_text(fall) + ": no obstacle lies below, along Gravity",
                          "Add a floor, a support or a joint, or check Gravity, Position and each "
                          "plane's Normal");
    }
    const double reach =
        (norm(model.gravity) * end / 2 + top_speed(starting_speeds(group).velocities)) * end;
    if (end > 0 && !has_static_stage(model) && fall.least < BoundingBox::far &&
        fall.least > reach && fall.least > size_range(group).greatest) {
      doubts.emplace_back(
          "Bodies/" + group.name,
          fmt::format("nothing supports it during the run: it starts {:.3g} above what lies under "
                      "it, and falls only {:.3g} by Time/End",
                      fall.least, reach),
          "Check its Position, and the unit of its lengths");
    }
  }
  return doubts;
}

Doubts signal_doubts(const Model& model) {
  std::set<std::string> used;
  used.insert(model.gravity_signal);
  for (const Load& load : model.loads) used.insert(load.signal);
  for (const Group& group : model.groups) {
    const Motion& motion = group.motion;
    used.insert({motion.displacement, motion.velocity, motion.acceleration, motion.angular_velocity,
                 motion.force});
    for (const Shift& shift : motion.shifts) {
      used.insert({shift.displacement, shift.velocity, shift.acceleration});
    }
  }
  Doubts doubts;
  for (const auto& [name, signal] : model.signals) {
    if (used.contains(name)) continue;
    doubts.emplace_back("Signals/" + name, "nothing uses this signal",
                        "Name it in an obstacle's Motion or as a load's Signal, or remove it");
  }
  return doubts;
}

}  // namespace cairn
