#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>

#include "core/error.hpp"
#include "scenes.hpp"

namespace cairn {

inline constexpr std::array formulations{Formulation::corotational, Formulation::total_lagrangian};

/// One cube, "block", with no gravity. Its slowest vibration is damped about critically, so it is
/// at rest to round-off by the end.
inline Model calm_block() {
  Model model = empty_world();
  model.gravity = {};
  model.time = {5e-5, 0.015};
  model.materials["stone"].damping = 1e-4;
  model.groups = {cube("block", {})};
  return model;
}

/// On the side set `side` of "block". `axes` is some of "xyz".
inline Load fixed(const std::string& side, const std::string& axes = "xyz") {
  const auto has = [&](char axis) { return axes.find(axis) != std::string::npos; };
  return {.name = "fixed " + side,
          .group = "block",
          .side_set = side,
          .components = {has('x'), has('y'), has('z')}};
}

inline Load moved(const std::string& side, const std::string& axes, const Vec3& velocity,
                  const std::string& signal = "") {
  Load load = fixed(side, axes);
  load.name = "moved " + side;
  load.type = LoadType::velocity;
  load.vector = velocity;
  load.signal = signal;
  return load;
}

inline Load pressure(const std::string& side, double value, const std::string& signal = "") {
  return {.name = "pressure " + side,
          .group = "block",
          .side_set = side,
          .type = LoadType::pressure,
          .value = value,
          .signal = signal};
}

inline Load force(const std::string& side, const Vec3& total, const std::string& signal = "") {
  return {.name = "force " + side,
          .group = "block",
          .side_set = side,
          .type = LoadType::force,
          .vector = total,
          .signal = signal};
}

/// Expects this stress in every element and at every node on this rank.
inline void expect_uniform_stress(const Simulation& simulation, const Mat3& stress,
                                  double tolerance) {
  const Fields fields = simulation.fields();
  ASSERT_EQ(fields.nodal_stress.size(), fields.mesh.nodes.size());
  double worst = 0;
  for (const auto* found : {&fields.stress, &fields.nodal_stress}) {
    for (const Mat3& each : *found) worst = std::max(worst, frobenius_norm(each - stress));
  }
  EXPECT_LE(worst, tolerance);
  EXPECT_TRUE(Communicator().any(!fields.stress.empty()));
}

/// The mean displacement of the nodes, on any rank, that started at `coordinate` along `axis`.
inline Vec3 mean_displacement(const Simulation& simulation, int axis, double coordinate) {
  const Fields fields = simulation.fields();
  Vec3 sum;
  double count = 0;
  for (std::size_t i = 0; i < fields.mesh.nodes.size(); ++i) {
    const Vec3 start = fields.mesh.nodes[i] - fields.displacement[i];
    if (std::abs(start[axis] - coordinate) > 1e-9) continue;
    sum += fields.displacement[i];
    ++count;
  }
  Communicator().sum_each(sum.components);
  return sum / Communicator().sum(count);
}

/// Expects the run to end with a RunError that says `words`.
inline void expect_failure(const Model& model, const std::string& words) {
  Simulation simulation(model);
  try {
    simulation.run_until(model.time.end);
    ADD_FAILURE() << "the run finished";
  } catch (const RunError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr(words));
  }
}

}  // namespace cairn
