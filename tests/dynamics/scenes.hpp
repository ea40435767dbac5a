#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "dynamics/simulation.hpp"
#include "support/vectors.hpp"

namespace cairn {

inline constexpr double scene_gravity = 10;

/// Gravity, friction 0.3, the default solver, and the damped material "stone", in SI units.
inline Model empty_world() {
  return {.gravity = {0, 0, -scene_gravity},
          .time = {5e-4, 1},
          .materials = {{"stone", {1000, 1e9, 0.25, 5e-4}}},
          .contact = {0.3}};
}

/// A cube of 1 kg with an edge of 0.1.
inline Group cube(const std::string& name, const Vec3& centre, int elements = 2) {
  return {.name = name,
          .shape = BoxShape{{0.1, 0.1, 0.1}, {elements, elements, elements}},
          .material = "stone",
          .position = centre};
}

inline Group plane(const std::string& name, const Vec3& normal = {0, 0, 1},
                   const Vec3& point = {}) {
  return {.name = name,
          .kinematics = Kinematics::obstacle,
          .shape = PlaneShape{normal},
          .position = point};
}

inline Group body(const std::string& name, Kinematics kinematics, const Shape& shape,
                  const Vec3& position) {
  return {.name = name,
          .kinematics = kinematics,
          .shape = shape,
          .material = kinematics == Kinematics::obstacle ? "" : "stone",
          .position = position};
}

inline Group obstacle(const std::string& name, const Shape& shape, const Vec3& position = {}) {
  return body(name, Kinematics::obstacle, shape, position);
}

/// A rigid sphere with a radius of 0.05.
inline Group ball(const std::string& name, const Vec3& centre) {
  return body(name, Kinematics::rigid, SphereShape{0.05}, centre);
}

inline double total(const Energies& energies) {
  return energies.kinetic + energies.strain + energies.potential;
}

/// The floor is group 0, and the cubes are group 1, from the bottom up.
inline Model three_cubes() {
  Model model = empty_world();
  model.groups = {plane("floor"), cube("stack", {0, 0, 0.05})};
  model.groups[1].array = {{1, 1, 3}, {0, 0, 0.1}};
  return model;
}

/// The bodies of all ranks, by id.
inline std::vector<BodyState> all_bodies(const Simulation& simulation,
                                         const Communicator& ranks = Communicator()) {
  const std::vector<BodyState> own = simulation.bodies();
  std::vector<BodyState> all(simulation.statistics().bodies);
  for (long long id = 0; id < std::ssize(all); ++id) {
    const auto found = std::ranges::find(own, id, &BodyState::id);
    for (const BodyState& state : ranks.all_gather(found != own.end() ? *found : BodyState{})) {
      if (state.mass > 0) all[id] = state;
    }
  }
  return all;
}

/// The bodies at `time`, from a run in which every step must converge.
inline std::vector<BodyState> run_to(Simulation& simulation, double time,
                                     const Communicator& ranks = Communicator()) {
  simulation.run_until(time);
  EXPECT_EQ(simulation.statistics().unconverged_steps, 0);
  return all_bodies(simulation, ranks);
}

/// The angle through which a body has turned since the start.
inline double turned(const BodyState& body) {
  return 2 * std::asin(norm({body.rotation[1], body.rotation[2], body.rotation[3]}));
}

}  // namespace cairn
