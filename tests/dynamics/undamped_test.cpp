#include <gtest/gtest.h>

#include <numbers>

#include "dynamics/scenes.hpp"

namespace cairn::this_file {
namespace {

/// No energy is put in, so there may never be more than at the start, nor a loss below zero.
void expect_no_gain(Model model, double time) {
  model.materials["stone"].damping = 0;
  Simulation simulation(model);
  simulation.keep_energy_balance();
  const double start = total(simulation.energies());
  double most = start;
  double min_loss = 0;
  while (simulation.time() < time) {
    simulation.step();
    const EnergyBalance& balance = simulation.energy_balance();
    most = std::max(most, total(simulation.energies()));
    min_loss = std::min({min_loss, balance.friction_loss, balance.impact_loss, balance.joint_loss});
  }
  EXPECT_LT(most, 1.01 * start);
  EXPECT_GT(min_loss, -0.01 * start);
}

TEST(Undamped, ADroppedCubeGainsNoEnergy) {
  for (const double restitution : {0.0, 0.7}) {
    for (const int kind : {0, 1, 2}) {
      SCOPED_TRACE(testing::Message() << restitution << ' ' << kind);
      Model model = empty_world();
      model.time.step = 1e-3;
      model.contact = {.friction = 0.5, .restitution = restitution};
      model.groups = {cube("cube", {0, 0, 0.2}), plane("floor")};
      model.groups[0].rotation = {20, 30, 0};
      if (kind == 1) model.groups[0].formulation = Formulation::total_lagrangian;
      if (kind == 2) model.groups[0].kinematics = Kinematics::pseudo_rigid;
      expect_no_gain(model, 0.6);
    }
  }
}

TEST(Undamped, AJointThatCatchesADeformableBodyGivesItNoEnergy) {
  for (const Kinematics kinematics : {Kinematics::pseudo_rigid, Kinematics::finite_element}) {
    for (const JointType type :
         {JointType::ball, JointType::hinge, JointType::slider, JointType::weld}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(kinematics) << static_cast<int>(type));
      Model model = empty_world();
      model.gravity = {};
      model.time.step = 2e-3;
      model.materials["stone"].young_modulus = 1e8;
      model.groups = {cube("soft", {}), cube("hard", {0.15, 0, 0})};
      model.groups[0].kinematics = kinematics;
      model.groups[0].angular_velocity = {0, 1, 5};
      model.groups[1].kinematics = Kinematics::rigid;
      model.groups[1].velocity = {0.5, 0.8, 0};
      model.joints = {{.name = "joint",
                       .type = type,
                       .groups = {"hard", "soft"},
                       .point = {0.075, 0, 0},
                       .axis = {1, 0, 0}}};
      expect_no_gain(model, 0.4);
    }
  }
}

/// Housner's block, with tan α = 1/4, on its edge and tilted by 0.7 α.
constexpr double slenderness = 0.24497866312686414;

Model tilted_block(Kinematics kinematics, double step) {
  const double tilt = 0.7 * slenderness;
  const double reach = std::hypot(0.1, 0.4);
  Model model = empty_world();
  model.time.step = step;
  model.contact.friction = 0.8;
  model.materials["stone"] = {2400, 3e9, 0.2, 1e-3};
  model.groups = {
      body("block", kinematics, BoxShape{{0.2, 0.5, 0.8}},
           {0.1 - reach * std::sin(slenderness - tilt), 0, reach * std::cos(slenderness - tilt)}),
      plane("floor")};
  model.groups[0].rotation = {0, tilt * 180 / std::numbers::pi, 0};
  model.probes = {{.name = "block", .group = "block"}};
  return model;
}

/// The share of its spin that each impact kept, from the heights of the swings before and after it.
std::vector<double> shares_kept(const Model& model, std::size_t impacts) {
  Simulation simulation(model);
  std::vector<double> peaks{0.7 * slenderness};
  while (peaks.size() < impacts + 2 && simulation.time() < 10) {
    simulation.step();
    const double tilt = 0.7 * slenderness + 2 * std::asin(simulation.probes()[0].rotation[2]);
    if (tilt * peaks.back() < 0) peaks.push_back(tilt);
    if (std::abs(tilt) > std::abs(peaks.back())) peaks.back() = tilt;
  }
  const auto lift = [](double tilt) {
    return std::cos(slenderness - std::abs(tilt)) - std::cos(slenderness);
  };
  std::vector<double> shares(impacts);
  for (std::size_t k = 0; k < impacts; ++k)
    shares[k] = std::sqrt(lift(peaks.at(k + 1)) / lift(peaks[k]));
  return shares;
}

/// 1 − (3/2) sin² α, from the angular momentum about the edge that lands.
constexpr double housners_share = 1 - 1.5 / 17;

TEST(Rocking, EachImpactKeepsHousnersShareOfTheSpinAtALongStep) {
  for (const Kinematics kinematics : {Kinematics::rigid, Kinematics::finite_element}) {
    for (const double share : shares_kept(tilted_block(kinematics, 5e-3), 4)) {
      EXPECT_NEAR(share, housners_share, 0.01) << static_cast<int>(kinematics);
    }
  }
}

TEST(Rocking, RestitutionGivesBackItsSquareOfTheLoss) {
  Model model = tilted_block(Kinematics::rigid, 5e-3);
  model.contact.restitution = 0.6;
  const double energy_share = 1 - (1 - 0.6 * 0.6) * (1 - housners_share * housners_share);
  for (const double share : shares_kept(model, 3))
    EXPECT_NEAR(share, std::sqrt(energy_share), 0.01);
}

TEST(Undamped, AStiffBlockRocksWithoutGainingEnergy) {
  Model model = tilted_block(Kinematics::finite_element, 1e-3);
  model.materials["stone"].young_modulus = 3e10;
  model.groups[0].shape = BoxShape{{0.2, 0.5, 0.8}, {1, 1, 4}};
  model.materials["stone"].damping = 0;
  Simulation simulation(model);
  const double start = total(simulation.energies());
  // What it can lose is its lift above standing upright, which is a small part of that energy.
  const double lift = start - 192 * scene_gravity * 0.4;
  while (simulation.time() < 1.5) {
    simulation.step();
    ASSERT_LT(total(simulation.energies()), start + 0.01 * lift) << simulation.time();
  }
}

}  // namespace
}  // namespace cairn::this_file
