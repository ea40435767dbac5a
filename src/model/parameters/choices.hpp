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

inline constexpr std::array law_choices{
    Choice<ElasticLaw>{"Rigid", ElasticLaw::rigid},
    Choice<ElasticLaw>{"Hertz-Mindlin", ElasticLaw::hertz_mindlin}};

inline constexpr std::array material_choices{
    Choice<MaterialLaw>{"Elastic", MaterialLaw::elastic},
    Choice<MaterialLaw>{"Neo-Hookean", MaterialLaw::neo_hookean},
    Choice<MaterialLaw>{"Plastic", MaterialLaw::plastic}};

inline constexpr std::array element_choices{Choice<ElementType>{"HEX8", ElementType::hex8},
                                            Choice<ElementType>{"HEX20", ElementType::hex20},
                                            Choice<ElementType>{"TET4", ElementType::tet4},
                                            Choice<ElementType>{"TET10", ElementType::tet10},
                                            Choice<ElementType>{"WEDGE6", ElementType::wedge6},
                                            Choice<ElementType>{"PYRAMID5", ElementType::pyramid5}};

inline constexpr std::array load_choices{Choice<LoadType>{"Fixed", LoadType::fixed},
                                         Choice<LoadType>{"Pressure", LoadType::pressure},
                                         Choice<LoadType>{"Force", LoadType::force},
                                         Choice<LoadType>{"Velocity", LoadType::velocity},
                                         Choice<LoadType>{"Moment", LoadType::moment},
                                         Choice<LoadType>{"Acceleration", LoadType::acceleration},
                                         Choice<LoadType>{"Pretension", LoadType::pretension},
                                         Choice<LoadType>{"Temperature", LoadType::temperature}};

inline constexpr std::array stage_choices{
    Choice<StageType>{"Dynamic", StageType::dynamic},
    Choice<StageType>{"Static", StageType::static_equilibrium}};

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

inline constexpr std::array split_choices{Choice<SplitChoice>{"Automatic", SplitChoice::automatic},
                                          Choice<SplitChoice>{"Always", SplitChoice::always},
                                          Choice<SplitChoice>{"Never", SplitChoice::never}};

inline constexpr std::array joint_choices{
    Choice<JointType>{"Ball", JointType::ball},     Choice<JointType>{"Hinge", JointType::hinge},
    Choice<JointType>{"Slider", JointType::slider}, Choice<JointType>{"Link", JointType::link},
    Choice<JointType>{"Weld", JointType::weld},     Choice<JointType>{"Spring", JointType::spring},
    Choice<JointType>{"Cable", JointType::cable}};

inline constexpr std::array bonding_choices{Choice<Bonding>{"At Start", Bonding::at_start},
                                            Choice<Bonding>{"On Touch", Bonding::on_touch}};

inline constexpr std::array overlap_choices{
    Choice<InitialOverlap>{"Automatic", InitialOverlap::automatic},
    Choice<InitialOverlap>{"Interference", InitialOverlap::interference},
    Choice<InitialOverlap>{"Ignore", InitialOverlap::ignore}};

inline constexpr std::array measure_choices{
    Choice<Grading::Measure>{"Count", Grading::Measure::count},
    Choice<Grading::Measure>{"Mass", Grading::Measure::mass}};

inline constexpr std::array method_choices{
    Choice<SolverMethod>{"PQN", SolverMethod::pqn},
    Choice<SolverMethod>{"Diagonal PQN", SolverMethod::diagonal_pqn},
    Choice<SolverMethod>{"Gauss-Seidel", SolverMethod::gauss_seidel},
    Choice<SolverMethod>{"SOR", SolverMethod::sor},
    Choice<SolverMethod>{"Accelerated Sweeps", SolverMethod::accelerated_sweeps},
    Choice<SolverMethod>{"Jacobi", SolverMethod::jacobi},
    Choice<SolverMethod>{"APGD", SolverMethod::apgd},
    Choice<SolverMethod>{"SPG", SolverMethod::spg},
    Choice<SolverMethod>{"GPMINRES", SolverMethod::gpminres},
    Choice<SolverMethod>{"MPRGP", SolverMethod::mprgp},
    Choice<SolverMethod>{"Interior Point", SolverMethod::interior_point},
    Choice<SolverMethod>{"Penalty", SolverMethod::penalty}};

inline constexpr std::array model_choices{Choice<FrictionModel>{"Coulomb", FrictionModel::coulomb},
                                          Choice<FrictionModel>{"Convex", FrictionModel::convex}};

inline constexpr std::array space_choices{Choice<SolverSpace>{"Automatic", SolverSpace::automatic},
                                          Choice<SolverSpace>{"Contacts", SolverSpace::contacts},
                                          Choice<SolverSpace>{"Bodies", SolverSpace::bodies}};

inline constexpr std::array pqn_form_choices{Choice<PqnForm>{"Adaptive", PqnForm::adaptive},
                                             Choice<PqnForm>{"Report", PqnForm::koziara_2017}};

inline constexpr std::array delta_scale_choices{
    Choice<DeltaScale>{"Absolute", DeltaScale::absolute},
    Choice<DeltaScale>{"Least", DeltaScale::least}, Choice<DeltaScale>{"Mean", DeltaScale::mean},
    Choice<DeltaScale>{"Largest", DeltaScale::largest}};

inline constexpr std::array point_choices{
    Choice<PointFormulation>{"Projected Gradient", PointFormulation::projected_gradient},
    Choice<PointFormulation>{"De Saxce-Feng", PointFormulation::de_saxce_feng},
    Choice<PointFormulation>{"Force Equation", PointFormulation::force_equation},
    Choice<PointFormulation>{"Velocity Equation", PointFormulation::velocity_equation}};

/// Whether a sweep is symmetric.
inline constexpr std::array sweep_choices{Choice<bool>{"Forward", false},
                                          Choice<bool>{"Symmetric", true}};

inline constexpr std::array yes_or_no{Choice<bool>{"Yes", true}, Choice<bool>{"No", false}};

template <class Enum, std::size_t size>
std::vector<std::string> choice_names(const std::array<Choice<Enum>, size>& choices) {
  std::vector<std::string> names(size);
  std::ranges::transform(choices, names.begin(), &Choice<Enum>::name);
  return names;
}

/// Empty for a value that is not among them.
template <class Enum, std::size_t size>
std::string_view choice_name(const std::array<Choice<Enum>, size>& choices, Enum value) {
  const auto found = std::ranges::find(choices, value, &Choice<Enum>::value);
  return found != choices.end() ? found->name : "";
}

}  // namespace cairn
