#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

/// What becomes of an overlap that two bodies start with.
enum class InitialOverlap {
  automatic,     ///< a rigid move removes it; what none can remove becomes strain
  interference,  ///< it all becomes strain
  ignore         ///< it counts as touching
};

/// The law between two groups, or within one. What it leaves out stays as for all contacts.
struct ContactPair {
  std::string name{};
  std::array<std::string, 2> groups{};
  std::optional<double> friction{};
  std::optional<double> restitution{};
  std::optional<double> cohesion{};
  std::optional<double> rolling_friction{};
  std::optional<double> spinning_friction{};
  std::optional<double> stiffness{};
  std::optional<double> shear_stiffness{};
  std::optional<double> damping{};
  std::optional<double> crushing_force{};
};

enum class JointType {
  ball,    ///< one point stays together
  hinge,   ///< that, and the bodies turn only about the axis
  slider,  ///< they do not turn, and shift only along the axis
  link,    ///< two points keep their distance
  weld
};

/// How a finite-element body touches another faceted shape.
enum class ContactMethod { mortar, node_to_surface };

/// Which contacts get a bond: those that touch at the start, or any while it touches.
enum class Bonding { at_start, on_touch };

struct ContactSettings {
  double friction = 0;

  /// Steps between bodies up to this height do not catch a sliding body. Zero chooses 1/2000 of a
  /// body's thickness.
  double flush_tolerance = 0;
  /// Newton's coefficient, in [0, 1]: the speed of parting over the speed of approach.
  double restitution = 0;
  std::vector<ContactPair> pairs{};
  ContactMethod method = ContactMethod::mortar;

  /// The pull, a force, that breaks the bond of a contact.
  double cohesion = 0;
  Bonding bonding = Bonding::at_start;

  // Lengths: the greatest couple over the normal force, across the normal and about it.
  double rolling_friction = 0;
  double spinning_friction = 0;

  // Forces per length. Zero stands for rigid.
  double stiffness = 0;
  double shear_stiffness = 0;
  double damping = 0;  ///< a time: the normal dashpot over the stiffness

  double crushing_force = 0;  ///< at which a contact yields along its normal; zero for never

  InitialOverlap initial_overlap = InitialOverlap::automatic;
  /// In place of that, by the name of one of `pairs`.
  std::map<std::string, InitialOverlap> initial_overlap_of_pairs{};
};

}  // namespace cairn
