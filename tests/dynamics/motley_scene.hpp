#pragma once

#include "dynamics/loaded_scenes.hpp"

namespace cairn {

/// Sixteen piles, each of a mesh, a pseudo-rigid block, a rigid one and a ball, which moves. They
/// have springs and rolling friction. One mesh has a support, and joints hold a ball and a block.
inline Model motley_scene() {
  const BoxShape block{{0.08, 0.08, 0.1}};
  Model model = empty_world();
  model.materials["stone"].young_modulus = 1e7;
  model.groups = {plane("floor"), cube("meshes", {0, 0, 0.05}),
                  body("soft", Kinematics::pseudo_rigid, block, {0.005, 0, 0.15}),
                  body("hard", Kinematics::rigid, block, {0, 0.004, 0.25}),
                  ball("balls", {0.01, 0.02, 0.35})};
  for (int g = 1; g < 5; ++g) model.groups[g].array = {{4, 4, 1}, {0.15, 0.15, 0}};
  model.groups[4].velocity = {0.05, 0, 0};
  model.groups[4].angular_velocity = {0, 1, 2};
  model.groups.push_back(cube("block", {1, 0, 0.5}));
  model.groups.push_back(ball("visitor", {1.01, 0.02, 0.6}));
  model.loads = {moved("zmin", "xyz", {})};
  model.joints = {{.name = "pin", .groups{"visitor"}, .point{1.06, 0.02, 0.6}},
                  {.name = "tie", .groups{"hard", "balls"}, .point{0.01, 0.02, 0.3}}};
  model.contact.stiffness = 1e7;
  model.contact.rolling_friction = 0.002;
  model.contact.spinning_friction = 0.001;
  return model;
}

}  // namespace cairn
