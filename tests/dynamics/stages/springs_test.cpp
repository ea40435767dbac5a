#include "dynamics/stages/staged_scenes.hpp"

namespace cairn::this_file {
namespace {

/// A cube of 1 kg at the origin, on a line of length 1 from above.
Model hung_cube(Model model, JointType type, double stiffness) {
  model.groups = {brick("cube", Kinematics::rigid, {0.1, 0.1, 0.1}, {})};
  model.joints = {{.name = "line",
                   .type = type,
                   .groups = {"cube"},
                   .other_point = {0, 0, 1},
                   .stiffness = stiffness}};
  return model;
}

TEST(Springs, SwingWithTheirPeriodAndLoseOnlyWhatTheirDampingTakes) {
  for (const double damping : {0.0, 0.01}) {
    Model model = hung_cube(empty_world(), JointType::spring, 100);
    model.solver.tolerance = 1e-14;
    model.joints[0].damping = damping;
    model.joints[0].pretension = 4;
    Simulation simulation(model);
    simulation.keep_energy_balance();
    const double decay = 100 * damping / 2;
    const double omega = std::sqrt(100 - decay * decay);
    const double swing = std::exp(-decay) * (std::cos(omega) + decay / omega * std::sin(omega));
    EXPECT_NEAR(run_to(simulation, 1)[0].centre[2], -0.06 * (1 - swing), 1e-5);
    EXPECT_NEAR(total(simulation.energies()) + simulation.energy_balance().joint_loss, 0.08, 1e-6);
    if (damping == 0) {
      EXPECT_NEAR(simulation.energy_balance().joint_loss, 0, 1e-6);
    }
  }
}

TEST(Springs, StretchByTheirLoadInAStaticStage) {
  for (const JointType type : {JointType::spring, JointType::cable}) {
    Model model = hung_cube(staged_world(), type, 20);
    model.joints[0].pretension = -2;
    Simulation simulation(model);
    EXPECT_NEAR(run_to(simulation, 1)[0].centre[2], -0.6, 1e-4);
    EXPECT_NEAR(simulation.joints()[0].force[2], 10, 2e-3);
  }
}

TEST(Cables, GoSlackAndCatchWhatFalls) {
  for (const double stiffness : {0.0, 1e9}) {
    Model model = hung_cube(empty_world(), JointType::cable, stiffness);
    model.groups[0].velocity = {0, 0, 1};
    Simulation simulation(model);
    EXPECT_NEAR(run_to(simulation, 0.1)[0].centre[2], 0.05, 1e-9);
    EXPECT_EQ(simulation.joints()[0].force, Vec3{});
    EXPECT_NEAR(run_to(simulation, 0.4)[0].centre[2], 0, 1e-6);
    EXPECT_NEAR(simulation.joints()[0].force[2], 10, 1e-3);
  }
}

TEST(Cables, DoNotHoldWhatPushesThem) {
  Model model = hung_cube(staged_world(), JointType::cable, 0);
  model.loads = {on_bodies_of("cube", LoadType::force, {0, 0, 25}, "second")};
  model.groups.push_back(plane("ceiling", {0, 0, -1}, {0, 0, 0.06}));
  Simulation simulation(model);
  EXPECT_NEAR(run_to(simulation, 1.25)[0].centre[2], 0, 1e-7);
  EXPECT_NEAR(run_to(simulation, 2)[0].centre[2], 0.01, 1e-7);
  EXPECT_EQ(simulation.joints()[0].force, Vec3{});
}

TEST(MassDamping, SlowsAFallToItsTerminalSpeed) {
  for (const Kinematics kinematics :
       {Kinematics::rigid, Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    Model model = empty_world();
    model.materials["stone"].mass_damping = 4;
    model.groups = {brick("cube", kinematics, {0.1, 0.1, 0.1}, {})};
    Simulation simulation(model);
    simulation.keep_energy_balance();
    EXPECT_NEAR(run_to(simulation, 0.5)[0].centre[2], -2.5 * (0.5 - (1 - std::exp(-2)) / 4), 1e-3);
    EXPECT_NEAR(total(simulation.energies()), -simulation.energy_balance().damping_loss, 1e-9);
  }
}

}  // namespace
}  // namespace cairn::this_file
