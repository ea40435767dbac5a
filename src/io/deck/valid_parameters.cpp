#include "io/deck/valid_parameters.hpp"

#include <fmt/format.h>

#include "constraint/contact_laws.hpp"
#include "io/deck/choices.hpp"
#include "io/deck/declarations.hpp"
#include "io/deck/solver_parameters.hpp"
#include "io/output_settings.hpp"
#include "model/size_limits.hpp"

namespace cairn {
namespace {

using enum EntryKind;
using namespace declarations;
using Teuchos::ParameterList;

/// Returns the pattern of the lists that the user names.
ParameterList& declare_named_lists(ParameterList& valid, const std::string& key,
                                   const std::string& meaning) {
  return declare_list(valid, key, {.kind = named_lists, .optional = true}, meaning)
      .sublist(any_name);
}

void declare_time(ParameterList& deck) {
  auto& valid = declare_section(deck, "Time", "The run starts at time 0.");
  declare(valid, "Step", {number}, "The time step h; positive.");
  declare(valid, "End", {number}, "The time at which the run ends; 0 or more.");
}

void declare_materials(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Materials", "An isotropic elastic solid. Rigid bodies use only its Density.");
  declare(valid, "Density", {number}, "Mass per volume; positive.");
  declare(valid, "Young Modulus", {.kind = number, .optional = true},
          "E; positive. Deformable bodies need it.");
  declare(valid, "Poisson Ratio", {.kind = number, .optional = true},
          "ν; above −1 and below 0.5. Deformable bodies need it.");
  declare(valid, "Damping", {number, text(Material{}.damping)},
          "η of the damping matrix ηK, a time; 0 or more.");
}

void declare_signals(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Signals",
      "A function of time: Scale · w(t − Delay) from t = Delay on, and zero before. Frequencies "
      "are in cycles per unit time, from 0 to 1 / (2 · Time/Step).");
  const auto of_type = [](EntryKind kind, const std::vector<std::string>& types) {
    return Rule{.kind = kind, .applies = is("Type", types)};
  };
  declare(valid, "Type", {.kind = choice, .choices{"Constant", "Table", "Sine", "Sweep", "File"}},
          "The form of w.");
  declare(valid, "Value", of_type(number, {"Constant"}), "w itself.");
  declare(valid, "Times", of_type(numbers, {"Table"}),
          "Increasing times. w is linear between them, and held outside them.");
  declare(valid, "Values", of_type(numbers, {"Table"}), "w at each of the times.");
  declare(valid, "Amplitude", of_type(number, {"Sine", "Sweep"}), "The amplitude A.");
  declare(valid, "Frequency", of_type(number, {"Sine"}), "f in w = A sin(2π f t).");
  declare(valid, "Start Frequency", of_type(number, {"Sweep"}),
          "f₀ in w = A sin(2π (f₀ t + (f₁ − f₀) t² / 2T)).");
  declare(valid, "End Frequency", of_type(number, {"Sweep"}), "f₁, the frequency at t = T.");
  declare(valid, "Duration", of_type(number, {"Sweep"}), "T; positive. After it w is zero.");
  declare(valid, "File", of_type(file, {"File"}),
          "A PEER AT2 record, whose values stay in g, or a table of times and values. w is linear "
          "between its points.");
  const Condition from_file = is("Type", {"File"});
  declare(valid, "Column", where(from_file, {.kind = name, .optional = true}),
          "That of the values, by its name or counted from 1, if the table has several. With Time "
          "Step, All takes the numbers of each row in turn.");
  declare(valid, "Time Step", where(from_file, {.kind = number, .optional = true}),
          "From one value to the next, if the table has no times; positive.");
  declare(valid, "Outside",
          where(from_file, {.kind = choice, .optional = true, .choices{"Zero", "Held"}}),
          "w before the first time and after the last. By default Zero for a signal that is an "
          "obstacle's Acceleration, and otherwise Held.");
  declare(valid, "Scale", {number, text(Signal{}.scale)}, "A factor on the value.");
  declare(valid, "Delay", {number, text(Signal{}.delay)}, "The time of the start; 0 or more.");
}

void declare_shape(ParameterList& group) {
  declare(group, "Mesh", {.kind = file, .optional = true},
          "An Exodus file of HEX8, HEX20, TET4, TET10, WEDGE6 and PYRAMID5 elements. Each "
          "connected piece is one body.");
  declare(group, "Blocks", {.kind = names, .fallback = "{}", .applies{.names{"Mesh"}}},
          "The names or ids of the blocks to use; all of them if it is empty.");
  declare(group, "Shape",
          {.kind = choice,
           .applies = without("Mesh"),
           .choices{"Box", "Sphere", "Ellipsoid", "Convex", "Plane", "Pipe", "Surface"}},
          "A shape centred on Position; a Convex or a Surface has its origin there. Only a Box has "
          "finite elements. A Plane, a Pipe or a Surface is an obstacle.");
  const Condition box = is("Shape", {"Box"});
  declare(group, "Size", {.kind = vector, .applies = box}, "The edges along x, y and z; positive.");
  declare(group, "Elements",
          {.kind = elements, .fallback = text(BoxShape{}.elements), .applies = box},
          "The cells along x, y and z of a finite-element body.");
  declare(group, "Element Type", where(box, choice_of(element_choices, BoxShape{}.type)),
          "The elements that fill each cell.");
  declare(
      group, "Normal",
      {.kind = vector, .fallback = text(PlaneShape{}.normal), .applies = is("Shape", {"Plane"})},
      "It points out of the solid, and may have any length but zero.");
  declare(
      group, "Radius", where(is("Shape", {"Sphere", "Pipe"}), {.kind = number, .optional = true}),
      "Positive, and needed unless Placements gives each sphere its own. That of a Pipe reaches "
      "its inner edges, one of which is on +x.");
  declare(group, "Radii", where(is("Shape", {"Ellipsoid"}), {vector}),
          "The half-axes along x, y and z; positive.");
  declare(group, "Vertices", where(is("Shape", {"Convex"}), {points}),
          fmt::format("x, y and z of 4 to {} points, not all in one plane. The shape is their "
                      "convex hull.",
                      max_convex_vertices));
  const Condition pipe = is("Shape", {"Pipe"});
  declare(group, "Thickness", where(pipe, {number}), "Of the wall; positive.");
  declare(group, "Length", where(pipe, {number}), "Along z; positive. Both ends are open.");
  declare(group, "Facets", where(pipe, {integer, std::to_string(PipeShape{}.facets)}),
          fmt::format("The flat sides; from 3 to {}.", max_pipe_facets));
  declare(group, "File", where(is("Shape", {"Surface"}), {file}),
          "An STL file, ASCII or binary: a wall without thickness, touched from either side.");
}

void declare_block_materials(ParameterList& group) {
  auto& valid = declare_list(
      group, "Block Materials", {.kind = named_names, .optional = true, .applies{.names{"Mesh"}}},
      "Materials in place of the group's, for finite-element and rigid bodies.");
  declare(valid, any_name, {.kind = name, .optional = true},
          "A name under Materials, for the block whose name or id is NAME.");
}

void declare_array(ParameterList& parent, const Condition& applies, const std::string& meaning) {
  auto& valid =
      declare_list(parent, "Array", {.kind = list, .optional = true, .applies = applies}, meaning);
  declare(valid, "Count", {counts}, "The copies along x, y and z; each at least 1.");
  declare(valid, "Spacing", {vector, text(Lattice{}.spacing)},
          "From one copy to the next along x, y and z; not zero where the count is above 1.");
  declare(valid, "Limit", {.kind = integer, .optional = true},
          "Only this many copies are made, the first ones; from 1 to the product of Count.");
}

void declare_pour(ParameterList& group, const Condition& moves) {
  auto& valid =
      declare_list(group, "Pour", {.kind = list, .optional = true, .applies = moves},
                   "Bodies enter a box at random places, each wholly inside it, as room appears.");
  declare(valid, "Count", {integer},
          "The bodies to pour; at least 1. The pieces of a mesh take turns.");
  declare(valid, "Lower", {vector}, "The box's least x, y and z.");
  declare(valid, "Upper", {vector}, "The box's greatest x, y and z.");
  declare(valid, "Seed", {integer, std::to_string(Pour{}.seed)}, "Of the random places.");
  declare(valid, "Sizes", {.kind = numbers, .optional = true},
          "Two or more factors on the shape, from the smallest to the largest. Not for finite "
          "elements.");
  const Condition graded{.names{"Sizes"}};
  declare(valid, "Passing", {.kind = numbers, .optional = true, .applies = graded},
          "For each size, the share that is no larger, from 0 to 1 and linear between them. By "
          "default it rises in equal steps.");
  declare(valid, "Shares By", where(graded, choice_of(measure_choices, Grading{}.measure)),
          "What Passing is a share of. A sieve gives it by mass.");
}

void declare_shift(ParameterList& valid) {
  const Rule signal{.kind = name, .optional = true};
  declare(valid, "Displacement", signal, "A signal for the distance. It must not jump.");
  declare(valid, "Velocity", signal, "A signal for the speed.");
  declare(valid, "Acceleration", signal, "A signal for the acceleration, from rest.");
  declare(valid, "Direction",
          {.kind = vector, .applies{.names{"Displacement", "Velocity", "Acceleration"}}},
          "The shift is this vector, not normalised, times the distance.");
}

void declare_motion(ParameterList& group) {
  auto& valid = declare_list(
      group, "Motion", {.kind = list, .optional = true, .applies = is("Kinematics", {"Obstacle"})},
      "A shift, by at most one of Displacement, Velocity and Acceleration, and a turn.");
  declare_shift(valid);
  declare(valid, "Angular Velocity", {.kind = name, .optional = true},
          "A signal for the turn, in radians per unit time.");
  const Condition turns{.names{"Angular Velocity"}};
  declare(valid, "Axis", {.kind = vector, .applies = turns}, "The direction of the turn's axis.");
  declare(valid, "Origin", {.kind = vector, .fallback = text(Motion{}.origin), .applies = turns},
          "A point on the axis, which moves with the shift.");
  declare_shift(declare_named_lists(
      valid, "Shifts", "A shift that adds to the others, such as one component of an earthquake."));
}

void declare_bodies(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Bodies", "A group of one or many bodies. Bodies are numbered in the deck's order.");
  const Group defaults;
  const Condition moves{.names{"Kinematics"}, .values{"Obstacle"}, .negated = true};
  declare(valid, "Kinematics", {.kind = choice, .choices = choice_names(kinematics_choices)},
          "A pseudo-rigid body has one deformation gradient, and 12 degrees of freedom. An "
          "obstacle is at rest or follows its Motion, whatever pushes on it.");
  declare(valid, "Formulation",
          where(is("Kinematics", {"Finite Element"}),
                choice_of(formulation_choices, defaults.formulation),
                is("Kinematics", {"Pseudo-Rigid", "Rigid"})),
          "Corotational is small strain, in a frame that turns with each body. Total Lagrangian is "
          "Green's strain with Saint Venant and Kirchhoff's law, for bodies that bend far.");
  declare(valid, "Scheme",
          where(is("Kinematics", {"Finite Element", "Pseudo-Rigid"}),
                choice_of(scheme_choices, defaults.scheme), is("Kinematics", {"Rigid"})),
          "The explicit scheme has A = M, and refuses a Time/Step above its stable limit.");
  declare_shape(valid);
  declare(valid, "Material", {.kind = name, .optional = true, .applies = moves},
          "A name under Materials. It is needed unless Block Materials covers every block in use.");
  declare_block_materials(valid);
  declare(valid, "Rotation", {vector, text(defaults.rotation)},
          "A rotation vector in degrees, about the origin of the shape or mesh.");
  declare_pour(valid, moves);
  declare(valid, "Position", where(without("Pour"), {vector, text(defaults.position)}),
          "A shift, after the rotation.");
  declare(valid, "Velocity",
          {.kind = vector, .fallback = text(defaults.velocity), .applies = moves}, "At the start.");
  declare(valid, "Angular Velocity",
          {.kind = vector, .fallback = text(defaults.angular_velocity), .applies = moves},
          "At the start, about each body's centre of mass, in radians per unit time.");
  declare(valid, "Placements", {.kind = file, .optional = true, .applies = moves},
          "A CSV file with a body in each row, such as the placements.csv of an earlier run. "
          "Rotation, Position and Array then act on them all.");
  declare(valid, "Placed Group", {.kind = name, .optional = true, .applies{.names{"Placements"}}},
          "Whose rows to take, if that file has a column of groups. By default this group's name.");
  declare_array(valid, without("Pour"), "Copies on a lattice, x fastest, the first at Position.");
  declare(valid, "Until", where(is("Kinematics", {"Obstacle"}), {.kind = number, .optional = true}),
          "The time at which the obstacle goes away, as a gate that opens; 0 or more.");
  declare_motion(valid);
}

void declare_loads(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Loads", "A support or a load, on each body of a group that has a part of a set.");
  declare(valid, "Group", {name}, "A name under Bodies, whose Kinematics is Finite Element.");
  declare(valid, "Side Set", {.kind = name, .optional = true},
          "A name, in any letter case, or an id. A Box has xmin, xmax, ymin, ymax, zmin and zmax.");
  declare(valid, "Node Set", {.kind = name, .optional = true},
          "In place of Side Set, for any Type but Pressure.");
  declare(valid, "Type", {.kind = choice, .choices = choice_names(load_choices)},
          "Fixed and Velocity are supports, which hold the set's nodes still or move them.");
  declare(valid, "Components", where(is("Type", {"Fixed", "Velocity"}), {name, "xyz"}),
          "The axes of space along which the nodes are held, such as xz.");
  declare(valid, "Value", where(is("Type", {"Pressure"}), {number}),
          "Force per area; positive where it pushes in.");
  declare(valid, "Vector", where(is("Type", {"Force", "Velocity"}), {vector}),
          "The total force on the set, for each copy of the shape, or the velocity of its nodes.");
  declare(valid, "Signal",
          where(is("Type", {"Pressure", "Force", "Velocity"}), {.kind = name, .optional = true}),
          "A name under Signals, which scales Value or Vector.");
}

void declare_pairs(ParameterList& contact) {
  auto& valid = declare_named_lists(
      contact, "Pairs", "The law between two groups. What it leaves out stays as under Contact.");
  declare(valid, "Groups", {two_names},
          "Names under Bodies, in either order. One name twice means the contacts within a group.");
  for (const LawParameter& parameter : law_parameters) {
    declare(valid, parameter.name, {.kind = number, .optional = true}, "As under Contact.");
  }
  declare(valid, "Initial Overlap",
          {.kind = choice, .optional = true, .choices = choice_names(overlap_choices)},
          "As under Contact.");
}

void declare_contact(ParameterList& deck) {
  auto& valid =
      declare_section(deck, "Contact", "The law at every contact that Pairs does not name.");
  declare(valid, "Method", choice_of(contact_choices, ContactSettings{}.method),
          "Between meshes. Mortar integrates the gap over the faces that overlap. Node To Surface "
          "sets nodes against faces, and edges against edges.");
  declare(valid, "Friction", {number, text(ContactSettings{}.friction)},
          "Coulomb's coefficient μ; 0 or more.");
  declare(valid, "Restitution", {number, text(ContactSettings{}.restitution)},
          "Newton's coefficient e, the speed of parting over that of approach; from 0 to 1. "
          "A block that rocks keeps the share e² of the energy that its impact would lose.");
  declare(valid, "Flush Tolerance", {number, text(ContactSettings{}.flush_tolerance)},
          "The highest step between two bodies that a third slides over, as if their edges were "
          "chamfered. 0 chooses 1/2000 of a cube's edge. At most 1/20 of a body's shortest surface "
          "edge is used. It has no effect on spheres and ellipsoids, which have no edges.");
  const Rule none{number, "0"};
  declare(valid, "Cohesion", none,
          "The pull, a force, that a bonded contact bears; 0 or more. It adds to the normal force "
          "in the law of friction. The bond breaks when the contact opens.");
  declare(valid, "Bonding", choice_of(bonding_choices, ContactSettings{}.bonding),
          "Which contacts get a bond: those that touch at the start, as in mortar, or any while "
          "it touches, as in damp sand.");
  declare(valid, "Rolling Friction", none,
          "A length ρ; 0 or more. A contact resists rolling with a couple of up to ρ times its "
          "normal force.");
  declare(valid, "Spinning Friction", none, "The same, about the normal.");
  declare(valid, "Stiffness", none, "The normal force over the overlap. 0 stands for rigid.");
  declare(valid, "Shear Stiffness", none,
          "The tangential force over the shift before it slips. 0 stands for rigid.");
  declare(valid, "Damping", none, "A time; 0 or more. The normal dashpot is this times Stiffness.");
  declare(valid, "Crushing Force", none,
          "The normal force at which a contact yields, and keeps the dent. 0 stands for never.");
  declare(valid, "Initial Overlap", choice_of(overlap_choices, ContactSettings{}.initial_overlap),
          "What becomes of an overlap at the start. Automatic moves the bodies apart, and where "
          "they cannot move it takes the overlap up as strain, less the error of faceting. With "
          "Interference it all becomes strain, and with Ignore it counts as touching.");
  declare_pairs(valid);
}

void declare_joints(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Joints",
      "It holds, in each of its groups, the body that starts nearest to its point.");
  declare(
      valid, "Type", {.kind = choice, .choices = choice_names(joint_choices)},
      "A Ball lets the bodies turn about Point, and a Hinge only about Axis. A Slider lets them "
      "only shift along Axis. A Link keeps two points' distance. A Weld holds all.");
  declare(valid, "Groups", {names},
          "Two names under Bodies, of which one may be an obstacle, or one to join to the ground. "
          "One name twice joins two bodies of that group.");
  declare(valid, "Point", {vector}, "In space, at the start.");
  declare(valid, "Other Point",
          where(is("Type", {"Link"}), {vector}, is("Type", {"Ball", "Hinge", "Slider", "Weld"})),
          "The end on the second group or the ground. Point is that on the first.");
  declare(valid, "Axis",
          where(is("Type", {"Hinge", "Slider"}), {vector}, is("Type", {"Ball", "Link", "Weld"})),
          "In space, at the start. It may have any length but zero.");
  declare(valid, "Radius", {number, text(Joint{}.radius)},
          "On finite elements, the surface nodes this near to the point share the load, and at "
          "least the nearest four do.");
  declare(valid, "Collide", choice_of(yes_or_no, Joint{}.collide),
          "Whether the two sides still touch each other.");
  declare_array(valid, {}, "Copies on a lattice, x fastest, each with its own nearest bodies.");
}

void declare_flows(ParameterList& deck) {
  const auto declare_groups = [](ParameterList& valid) {
    declare(valid, "Groups", {names, "{}"},
            "The names under Bodies that it is for; empty for all.");
  };
  auto& sink = declare_named_lists(
      deck, "Sinks",
      "A box that removes the bodies whose centres enter it, unless they are joined.");
  declare(sink, "Lower", {vector}, "The box's least x, y and z.");
  declare(sink, "Upper", {vector}, "The box's greatest x, y and z.");
  declare_groups(sink);

  auto& gauge = declare_named_lists(
      deck, "Gauges", "It counts the bodies, and their mass, whose centres cross a plane.");
  declare(gauge, "Point", {vector}, "On the plane.");
  declare(gauge, "Normal", {vector}, "The direction that counts as positive; any length but zero.");
  declare(gauge, "Radius", {number, text(Gauge{}.radius)},
          "Of a disc around Point. 0 stands for the whole plane.");
  declare_groups(gauge);
}

void declare_probes(ParameterList& deck) {
  auto& valid = declare_named_lists(
      deck, "Probes", "A body, or a material point of one, whose history is written as a table.");
  declare(valid, "Group", {name}, "A name under Bodies, of moving bodies.");
  declare(valid, "Body", {.kind = integer, .optional = true},
          "Counted from 0 within the group. By default the body that starts nearest to Point, or "
          "without that the first.");
  declare(valid, "Point", {.kind = vector, .optional = true},
          "In space, at the start. By default the body's centre of mass. Not for a Pour.");
}

void declare_parallel(ParameterList& deck) {
  auto& valid = declare_section(deck, "Parallel",
                                "How the bodies and the contacts are divided among MPI ranks.");
  const ParallelSettings defaults;
  declare(valid, "Partitioner", choice_of(partitioner_choices, defaults.partitioner),
          "Zoltan2's multi-jagged cuts, recursive coordinate bisection, or a cut of the graph of "
          "neighbouring bodies.");
  declare(
      valid, "Imbalance Tolerance", {number, text(defaults.imbalance_tolerance)},
      "The largest rank's load over the mean, above which a rebalance is considered; at least 1.");
  declare(valid, "Rebalance", choice_of(rebalance_choices, defaults.rebalance),
          "When It Pays weighs the work that an imbalance wastes against that of a move. Every "
          "Step is for tests.");
}

void declare_output(ParameterList& deck) {
  auto& valid = declare_section(deck, "Output",
                                "The pictures and the checkpoints. The tables are always written.");
  declare(valid, "Interval", {.kind = number, .optional = true},
          "Simulated time between pictures; positive. By default a hundredth of Time/End.");
  declare(valid, "Formats",
          {.kind = choices,
           .fallback = OutputSettings{}.vtk ? "{VTK}" : "{}",
           .choices{"VTK", "Exodus"}},
          "The formats of the pictures; empty for none.");
  declare(valid, "Problem Steps", {integers, "{}"},
          "The steps, counted from 1, whose contact problems are written as FCLIB files.");
  declare(valid, "Unconverged Problems",
          {integer, std::to_string(OutputSettings{}.unconverged_problems)},
          "The problems of the first steps that do not converge are written too, up to this many.");
  declare(valid, "Checkpoint Interval", {.kind = number, .optional = true},
          "Simulated time between checkpoints; positive. Without it, only a signal or the end of "
          "the run brings one.");
  declare(valid, "Final Checkpoint", choice_of(yes_or_no, OutputSettings{}.final_checkpoint),
          "Whether a run that finishes leaves a checkpoint, from which a restart reaches a later "
          "Time/End.");
}

ParameterList declare_deck() {
  ParameterList deck("Cairn");
  declare(deck, "Gravity", {vector, text(Model{}.gravity)}, "The acceleration of free fall.");
  declare_time(deck);
  declare_materials(deck);
  declare_signals(deck);
  declare_bodies(deck);
  declare_loads(deck);
  declare_joints(deck);
  declare_flows(deck);
  declare_probes(deck);
  declare_contact(deck);
  declare_solver(deck);
  declare_parallel(deck);
  declare_output(deck);
  return deck;
}

}  // namespace

const ParameterList& valid_parameters() {
  static const ParameterList valid = declare_deck();
  return valid;
}

}  // namespace cairn
