#pragma once

#include "constraint/find_contacts.hpp"
#include "constraint/problem/build_problem.hpp"
#include "setup/populate.hpp"
#include "setup/population.hpp"

namespace cairn {

/// A model's scene with its bodies in place, to take the stages of a step one by one.
struct StagedScene : Scene {
  explicit StagedScene(const Model& model) : Scene(model, build_obstacles(model), Communicator()) {
    Population population(model, *this);
    population.place_bodies(model, *this);
    population.end_setup(*this);
  }

  [[nodiscard]] StepContext next_step() const {
    return StepContext::uniform(step.number + 1, step.length, step.gravity);
  }

  /// Finds the next step's contacts where the bodies are.
  void find(double min_reach = 0) {
    bodies.compute_free_velocity(next_step());
    find_contacts(next_step(), min_reach, options, search, history, joints, interfaces, contacts);
  }

  ContactProblem build() {
    build_problem(options, contacts, joints, problem);
    return problem.view();
  }
};

}  // namespace cairn
