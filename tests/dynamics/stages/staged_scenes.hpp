#pragma once

#include <gtest/gtest.h>

#include <string>

#include "dynamics/scenes.hpp"

namespace cairn {

inline Stage static_stage(const std::string& name, double step = 1) {
  return {name, StageType::static_equilibrium, 1, step};
}

/// From 0 to 1, over a unit of time.
inline Signal ramp_from(double start) { return {TableWave{{start, start + 1}, {0, 1}}}; }

/// It has two static stages, and the signals "first" and "second" rise in one each.
inline Model staged_world(double step = 0.25) {
  Model model = empty_world();
  model.time = {};
  model.stages = {static_stage("first"), static_stage("second", step)};
  model.signals = {{"first", ramp_from(0)}, {"second", ramp_from(1)}};
  return model;
}

inline Group brick(const std::string& name, Kinematics kinematics, const Vec3& size,
                   const Vec3& centre, int elements = 1) {
  return body(name, kinematics, BoxShape{size, {elements, elements, elements}}, centre);
}

inline Load on_bodies_of(const std::string& group, LoadType type, const Vec3& vector,
                         const std::string& signal) {
  return {.name = group + signal, .group = group, .type = type, .vector = vector, .signal = signal};
}

inline Load holding(const std::string& group, const std::string& side,
                    const std::array<bool, 3>& components = {true, true, true}) {
  return {.name = group + side, .group = group, .side_set = side, .components = components};
}

inline void run_to_end(Simulation& simulation) {
  while (simulation.steps() < simulation.total_steps()) simulation.step();
  EXPECT_EQ(simulation.statistics().unconverged_steps, 0);
}

inline bool has_collapsed(const Simulation& simulation) {
  return simulation.stages().back().status == StageStatus::collapsed;
}

/// How far into its second stage the model collapses.
inline double collapse_in_second_stage(const Model& model) {
  Simulation simulation(model);
  run_to_end(simulation);
  EXPECT_TRUE(has_collapsed(simulation));
  EXPECT_EQ(simulation.stages().size(), 2);
  return simulation.time() - 1;
}

/// That between the first two bodies, on every rank.
inline InterfaceState first_interface(const Simulation& simulation) {
  const std::vector<InterfaceState> all = simulation.interfaces();
  const auto found = std::ranges::find(all, 1, &InterfaceState::second);
  return Communicator().all_gather(found != all.end() ? *found : InterfaceState{}).front();
}

}  // namespace cairn
