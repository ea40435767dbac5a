#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "constraint/law_numbers.hpp"

namespace cairn {

/// A mortared or glued joint between faces. See law_numbers.hpp for the meanings.
struct InterfaceSettings {
#define CAIRN_MEMBER(member, ...) std::optional<double> member{};
  CAIRN_INTERFACE_NUMBERS(CAIRN_MEMBER)
#undef CAIRN_MEMBER

  bool operator==(const InterfaceSettings&) const = default;
  [[nodiscard]] bool is_given() const { return *this != InterfaceSettings{}; }
};

/// What becomes of an overlap that two bodies start with.
enum class InitialOverlap {
  automatic,     ///< a rigid move removes it; what none can remove becomes strain
  interference,  ///< it all becomes strain
  ignore         ///< it counts as touching
};

/// How a contact gives. A rigid one may still have a `stiffness`.
enum class ElasticLaw { rigid, hertz_mindlin };

/// The law between two groups, or within one. What it leaves out stays as for all contacts.
struct ContactPair {
  std::string name{};
  std::array<std::string, 2> groups{};
#define CAIRN_MEMBER(member, ...) std::optional<double> member{};
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_MEMBER)
#undef CAIRN_MEMBER
  std::optional<bool> collide{};
  std::optional<bool> tied{};
  InterfaceSettings interface {};
  std::optional<ElasticLaw> law{};
};

enum class JointType {
  ball,    ///< one point stays together
  hinge,   ///< that, and the bodies turn only about the axis
  slider,  ///< they do not turn, and shift only along the axis
  link,    ///< two points keep their distance
  weld,
  spring,  ///< a force along the line between two points, which grows with their distance
  cable    ///< the same, but it only pulls
};

/// Whether the joint acts along the line between two points.
[[nodiscard]] constexpr bool has_two_points(JointType type) {
  return type == JointType::link || type == JointType::spring || type == JointType::cable;
}

/// How a finite-element body touches another faceted shape.
enum class ContactMethod { mortar, node_to_surface };

/// Which contacts get a bond: those that touch at the start, or any while it touches.
enum class Bonding { at_start, on_touch };

/// See law_numbers.hpp for the meaning of the law's numbers.
struct ContactSettings {
  double friction = 0;

  /// Steps between bodies up to this height do not catch a sliding body. Zero chooses 1/2000 of a
  /// body's thickness.
  double flush_tolerance = 0;
  double restitution = 0;
  std::vector<ContactPair> pairs{};
  ContactMethod method = ContactMethod::mortar;

  double cohesion = 0;
  Bonding bonding = Bonding::at_start;

#define CAIRN_MEMBER(member, ...) double member = 0;
  CAIRN_FURTHER_LAW_NUMBERS(CAIRN_MEMBER)
#undef CAIRN_MEMBER

  InitialOverlap initial_overlap = InitialOverlap::automatic;
  /// In place of that, by the name of one of `pairs`.
  std::map<std::string, InitialOverlap> initial_overlap_of_pairs{};
  bool collide = true;  ///< otherwise bodies pass through each other
  bool tied = false;    ///< whether faces that touch at the start stay together
  InterfaceSettings interface {};
  ElasticLaw law = ElasticLaw::rigid;

  [[nodiscard]] bool has_hertz_law() const {
    return law == ElasticLaw::hertz_mindlin ||
           std::ranges::count(pairs, ElasticLaw::hertz_mindlin, &ContactPair::law) > 0;
  }
};

}  // namespace cairn
