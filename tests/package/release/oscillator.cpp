// A block of 1 kg on a rough floor swings on a spring, which is the program's own load. Each swing
// ends 2 μ m g / k = 0.02 nearer to the anchor, so from 0.085 the block comes to rest at 0.005.

#include <iostream>

#include "core/runtime.hpp"
#include "dynamics/simulation.hpp"
#include "io/results/record_run.hpp"

int main(int argc, char** argv) {
  using namespace cairn;
  const Runtime runtime(argc, argv);  // starts MPI, and must outlive the simulation

  Model model{.gravity = {0, 0, -10}, .time = {.step = 1e-3, .end = 1.5}};
  model.materials["stone"] = {.density = 1000};
  model.contact.friction = 0.1;
  model.groups = {{.name = "floor", .kinematics = Kinematics::obstacle, .shape = PlaneShape{}},
                  {.name = "block",
                   .kinematics = Kinematics::rigid,
                   .shape = BoxShape{{0.1, 0.1, 0.1}},
                   .material = "stone",
                   .position = {0.085, 0, 0.05}}};

  Simulation simulation(model);
  simulation.add_load([](double /*time*/, const LoadedBody& body) {
    constexpr double stiffness = 100;
    return BodyForce{.force = {-stiffness * body.centre[0], 0, 0}};
  });
  record_run(simulation, model, "oscillation", {.interval = 0.05});  // or run_until(time)

  const GroupState block = simulation.groups()[1];  // every rank must ask
  if (Communicator().rank() == 0) std::cout << "The block rests at " << block.centre[0] << '\n';
}
