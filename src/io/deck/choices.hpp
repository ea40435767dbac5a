#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace cairn {

/// What a deck calls a value of an enumeration.
template <class Enum>
struct Choice {
  std::string_view name;
  Enum value;
};

inline constexpr std::array kinematics_choices{
    Choice<Kinematics>{"Finite Element", Kinematics::finite_element},
    Choice<Kinematics>{"Pseudo-Rigid", Kinematics::pseudo_rigid},
    Choice<Kinematics>{"Rigid", Kinematics::rigid},
    Choice<Kinematics>{"Obstacle", Kinematics::obstacle}};

inline constexpr std::array formulation_choices{
    Choice<Formulation>{"Corotational", Formulation::corotational},
    Choice<Formulation>{"Total Lagrangian", Formulation::total_lagrangian}};

inline constexpr std::array element_choices{Choice<ElementType>{"HEX8", ElementType::hex8},
                                            Choice<ElementType>{"HEX20", ElementType::hex20},
                                            Choice<ElementType>{"TET4", ElementType::tet4},
                                            Choice<ElementType>{"TET10", ElementType::tet10},
                                            Choice<ElementType>{"WEDGE6", ElementType::wedge6},
                                            Choice<ElementType>{"PYRAMID5", ElementType::pyramid5}};

inline constexpr std::array load_choices{
    Choice<LoadType>{"Fixed", LoadType::fixed}, Choice<LoadType>{"Pressure", LoadType::pressure},
    Choice<LoadType>{"Force", LoadType::force}, Choice<LoadType>{"Velocity", LoadType::velocity}};

inline constexpr std::array contact_choices{
    Choice<ContactMethod>{"Mortar", ContactMethod::mortar},
    Choice<ContactMethod>{"Node To Surface", ContactMethod::node_to_surface}};

inline constexpr std::array scheme_choices{
    Choice<Scheme>{"Linearly Implicit", Scheme::linearly_implicit},
    Choice<Scheme>{"Explicit", Scheme::fully_explicit}};

inline constexpr std::array partitioner_choices{
    Choice<Partitioner>{"MultiJagged", Partitioner::multi_jagged},
    Choice<Partitioner>{"RCB", Partitioner::rcb}, Choice<Partitioner>{"Graph", Partitioner::graph}};

inline constexpr std::array rebalance_choices{
    Choice<Rebalance>{"When It Pays", Rebalance::when_it_pays},
    Choice<Rebalance>{"Never", Rebalance::never},
    Choice<Rebalance>{"Every Step", Rebalance::every_step}};

inline constexpr std::array joint_choices{
    Choice<JointType>{"Ball", JointType::ball}, Choice<JointType>{"Hinge", JointType::hinge},
    Choice<JointType>{"Slider", JointType::slider}, Choice<JointType>{"Link", JointType::link},
    Choice<JointType>{"Weld", JointType::weld}};

inline constexpr std::array bonding_choices{Choice<Bonding>{"At Start", Bonding::at_start},
                                            Choice<Bonding>{"On Touch", Bonding::on_touch}};

inline constexpr std::array overlap_choices{
    Choice<InitialOverlap>{"Automatic", InitialOverlap::automatic},
    Choice<InitialOverlap>{"Interference", InitialOverlap::interference},
    Choice<InitialOverlap>{"Ignore", InitialOverlap::ignore}};

inline constexpr std::array measure_choices{
    Choice<Grading::Measure>{"Count", Grading::Measure::count},
    Choice<Grading::Measure>{"Mass", Grading::Measure::mass}};

inline constexpr std::array yes_or_no{Choice<bool>{"Yes", true}, Choice<bool>{"No", false}};

template <class Enum, std::size_t size>
std::vector<std::string> choice_names(const std::array<Choice<Enum>, size>& choices) {
  std::vector<std::string> names(size);
  std::ranges::transform(choices, names.begin(), &Choice<Enum>::name);
  return names;
}

/// `value` must be among the choices.
template <class Enum, std::size_t size>
std::string_view choice_name(const std::array<Choice<Enum>, size>& choices, Enum value) {
  return std::ranges::find(choices, value, &Choice<Enum>::value)->name;
}

/// `name` must be among the choices.
template <class Enum, std::size_t size>
Enum choice_value(const std::array<Choice<Enum>, size>& choices, std::string_view name) {
  return std::ranges::find(choices, name, &Choice<Enum>::name)->value;
}

}  // namespace cairn
