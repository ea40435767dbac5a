#include "io/deck/deck.hpp"

#include <fmt/format.h>

#include "constraint/contact_laws.hpp"
#include "core/names.hpp"
#include "io/deck/choices.hpp"
#include "io/deck/conform.hpp"
#include "io/deck/files/shape_files.hpp"
#include "io/deck/interactions.hpp"
#include "io/deck/lists.hpp"
#include "io/deck/rule.hpp"
#include "io/deck/signals.hpp"
#include "io/deck/solver_parameters.hpp"
#include "io/deck/syntax/text.hpp"
#include "io/deck/syntax/xml_writer.hpp"
#include "io/deck/values.hpp"
#include "model/validate.hpp"
#include "model/validation/groups.hpp"
#include "model/validation/solver.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

using namespace lists;
using Teuchos::ParameterList;

Material read_material(const ParameterList& list) {
  return {.density = list.get<double>("Density"),
          .young_modulus = optional_at<double>(list, "Young Modulus").value_or(0),
          .poisson_ratio = optional_at<double>(list, "Poisson Ratio").value_or(0),
          .damping = list.get<double>("Damping")};
}

using Placements = std::shared_ptr<const std::vector<Placement>>;

double radius_of(const ParameterList& group, const Placements& placements) {
  if (group.isParameter("Radius")) return group.get<double>("Radius");
  const auto has_radius = [](const Placement& place) { return place.radius > 0; };
  if (placements && std::ranges::all_of(*placements, has_radius)) return placements->front().radius;
  throw InputError(group.name() + "/Radius", "it is missing",
                   "Add it, as it is needed where Shape is Sphere or Pipe");
}

Shape read_shape(ParameterList& group, const std::filesystem::path& folder, ShapeFiles& files,
                 const Placements& placements) {
  const std::string shape = text_at(group, "Shape");
  if (shape == "Box") {
    return BoxShape{vector_at(group, "Size"), counts_at(group, "Elements"),
                    choice_value(element_choices, text_at(group, "Element Type"))};
  }
  if (shape == "Plane") return PlaneShape{vector_at(group, "Normal")};
  if (shape == "Sphere") return SphereShape{radius_of(group, placements)};
  if (shape == "Ellipsoid") return EllipsoidShape{vector_at(group, "Radii")};
  if (shape == "Convex") return ConvexShape{points_at(group, "Vertices")};
  if (shape == "Pipe") {
    return PipeShape{radius_of(group, nullptr), group.get<double>("Thickness"),
                     group.get<double>("Length"), group.get<int>("Facets")};
  }
  if (shape == "Surface") {
    return SurfaceShape{files.surface(resolve_file(group, "File", folder), group.name())};
  }
  return MeshShape{files.mesh(resolve_file(group, "Mesh", folder),
                              array_at<std::string>(group, "Blocks"), group.name())};
}

std::optional<Pour> read_pour(const ParameterList& group) {
  if (!group.isSublist("Pour")) return std::nullopt;
  const ParameterList& list = group.sublist("Pour");
  Grading grading;
  if (list.isParameter("Sizes")) {
    grading = {
        array_at<double>(list, "Sizes"),
        list.isParameter("Passing") ? array_at<double>(list, "Passing") : std::vector<double>(),
        choice_value(measure_choices, text_at(list, "Shares By"))};
  }
  return Pour{.count = list.get<int>("Count"),
              .lower = vector_at(list, "Lower"),
              .upper = vector_at(list, "Upper"),
              .seed = list.get<int>("Seed"),
              .grading = grading};
}

Shift read_shift(const std::string& name, const ParameterList& list) {
  return {name, vector_at(list, "Direction"), text_at(list, "Displacement"),
          text_at(list, "Velocity"), text_at(list, "Acceleration")};
}

Motion read_motion(const ParameterList& list) {
  return {.direction = vector_at(list, "Direction"),
          .displacement = text_at(list, "Displacement"),
          .velocity = text_at(list, "Velocity"),
          .acceleration = text_at(list, "Acceleration"),
          .axis = vector_at(list, "Axis"),
          .origin = vector_at(list, "Origin"),
          .angular_velocity = text_at(list, "Angular Velocity"),
          .shifts = read_each(list, "Shifts", read_shift)};
}

std::map<std::string, std::string> read_block_materials(const ParameterList& group) {
  std::map<std::string, std::string> materials;
  if (!group.isSublist("Block Materials")) return materials;
  const ParameterList& list = group.sublist("Block Materials");
  for (const auto& named : list) materials[named.first] = text_at(list, named.first);
  return materials;
}

Group read_group(const std::string& name, const ParameterList& list, const Shape& shape) {
  const Kinematics kinematics = choice_value(kinematics_choices, text_at(list, "Kinematics"));
  return {.name = name,
          .kinematics = kinematics,
          .shape = shape,
          .material = text_at(list, "Material"),
          .rotation = vector_at(list, "Rotation"),
          .position = vector_at(list, "Position"),
          .velocity = vector_at(list, "Velocity"),
          .angular_velocity = vector_at(list, "Angular Velocity"),
          .array = read_array(list),
          .motion = list.isSublist("Motion") ? read_motion(list.sublist("Motion")) : Motion{},
          .scheme = is_deformable(kinematics)
                        ? choice_value(scheme_choices, text_at(list, "Scheme"))
                        : Group{}.scheme,
          .pour = read_pour(list),
          .formulation = kinematics == Kinematics::finite_element
                             ? choice_value(formulation_choices, text_at(list, "Formulation"))
                             : Group{}.formulation,
          .block_materials = read_block_materials(list),
          .until = optional_at<double>(list, "Until")};
}

std::vector<Group> read_groups(ParameterList& bodies, const std::filesystem::path& folder) {
  ShapeFiles files;
  std::vector<Group> groups;
  for (const auto& named : bodies) {
    ParameterList& list = bodies.sublist(named.first);
    Placements placements;
    if (list.isParameter("Placements")) {
      placements = ShapeFiles::placements(
          resolve_file(list, "Placements", folder),
          optional_at<std::string>(list, "Placed Group").value_or(named.first), list.name());
    }
    groups.push_back(read_group(named.first, list, read_shape(list, folder, files, placements)));
    groups.back().placements = placements;
  }
  return groups;
}

std::map<std::string, Material> read_materials(const ParameterList& deck) {
  std::map<std::string, Material> materials;
  if (!deck.isSublist("Materials")) return materials;
  const ParameterList& lists = deck.sublist("Materials");
  for (const auto& named : lists)
    materials[named.first] = read_material(lists.sublist(named.first));
  return materials;
}

Load read_load(const std::string& name, const ParameterList& list) {
  return {.name = name,
          .group = text_at(list, "Group"),
          .side_set = text_at(list, "Side Set"),
          .node_set = text_at(list, "Node Set"),
          .type = choice_value(load_choices, text_at(list, "Type")),
          .components = list.isParameter("Components")
                            ? parse_axes(text_at(list, "Components"), list.name() + "/Components")
                            : Load{}.components,
          .value = optional_at<double>(list, "Value").value_or(0),
          .vector = vector_at(list, "Vector"),
          .signal = text_at(list, "Signal")};
}

Model read_model(ParameterList& deck, const std::filesystem::path& folder) {
  const ParameterList& time = deck.sublist("Time");
  const ParameterList& parallel = deck.sublist("Parallel");
  Model model{
      .gravity = vector_at(deck, "Gravity"),
      .time{.step = time.get<double>("Step"), .end = time.get<double>("End")},
      .materials = read_materials(deck),
      .groups = read_groups(deck.sublist("Bodies"), folder),
      .contact = read_contact(deck.sublist("Contact")),
      .solver = read_solver(deck.sublist("Solver")),
      .parallel{.partitioner = choice_value(partitioner_choices, text_at(parallel, "Partitioner")),
                .imbalance_tolerance = parallel.get<double>("Imbalance Tolerance"),
                .rebalance = choice_value(rebalance_choices, text_at(parallel, "Rebalance"))},
      .loads = read_each(deck, "Loads", read_load),
      .joints = read_each(deck, "Joints", read_joint),
      .sinks = read_each(deck, "Sinks", read_sink),
      .gauges = read_each(deck, "Gauges", read_gauge),
      .probes = read_each(deck, "Probes", read_probe)};
  model.signals = read_signals(deck, model.groups, folder);
  return model;
}

/// The model cannot tell a Poisson ratio of zero from one that is left out.
void require_elastic_constants(const ParameterList& material, const Group& group) {
  for (const char* name : {"Young Modulus", "Poisson Ratio"}) {
    if (material.isParameter(name)) continue;
    throw InputError(join_path(material.name(), name), "it is missing",
                     fmt::format("Add it, as the bodies of {} deform", in_quotes(group.name)));
  }
}

void require_elastic_constants(const ParameterList& deck, const Model& model) {
  for (const Group& group : model.groups) {
    if (!is_deformable(group.kinematics)) continue;
    std::vector<std::string> materials{group.material};
    for (const auto& entry : group.block_materials) materials.push_back(entry.second);
    for (const std::string& material : materials) {
      if (!model.materials.contains(material)) continue;
      require_elastic_constants(deck.sublist("Materials").sublist(material), group);
    }
  }
}

/// It also fills in the interval, whose default depends on the time.
OutputSettings read_output(ParameterList& list, const TimeSettings& time) {
  const double interval = list.get("Interval", time.end > 0 ? time.end / 100 : time.step);
  if (interval <= 0) {
    throw InputError("Output/Interval", fmt::format("{} is not positive", interval),
                     "Give the time between pictures, or leave Output/Formats empty for none");
  }
  const auto problem_steps = array_at<int>(list, "Problem Steps");
  for (const int step : problem_steps) require_at_least("Output/Problem Steps", step, 1);
  const int unconverged_problems = list.get<int>("Unconverged Problems");
  require_at_least("Output/Unconverged Problems", unconverged_problems, 0);
  const auto checkpoint_interval = optional_at<double>(list, "Checkpoint Interval");
  if (checkpoint_interval && *checkpoint_interval <= 0) {
    throw InputError("Output/Checkpoint Interval",
                     fmt::format("{} is not positive", *checkpoint_interval),
                     "Give the simulated time between checkpoints, or leave it out");
  }
  const auto formats = array_at<std::string>(list, "Formats");
  return {.interval = interval,
          .vtk = std::ranges::count(formats, "VTK") > 0,
          .exodus = std::ranges::count(formats, "Exodus") > 0,
          .problem_steps = problem_steps,
          .unconverged_problems = unconverged_problems,
          .checkpoint_interval = checkpoint_interval.value_or(0),
          .final_checkpoint = choice_value(yes_or_no, text_at(list, "Final Checkpoint"))};
}

void check_problems_fit_fclib(const Deck& deck) {
  if (deck.output.problem_steps.empty() && deck.output.unconverged_problems == 0) return;
  const auto is_plain = [&](const ContactPair& pair) {
    const ContactLaw law = ContactLaw::of(deck.model.contact, pair);
    return law.cohesion == 0 && !law.has_couple() && law.crushing_force == 0;
  };
  if (deck.model.solver.method != SolverMethod::penalty && deck.model.joints.empty() &&
      is_plain({}) && std::ranges::all_of(deck.model.contact.pairs, is_plain))
    return;
  throw InputError(
      deck.output.problem_steps.empty() ? "Output/Unconverged Problems" : "Output/Problem Steps",
      "an FCLIB file cannot hold joints, cohesion, crushing, rolling or spinning friction, or the "
      "penalty law",
      "Remove it, and keep a checkpoint from before the step in its place");
}

Deck read_on_this_rank(const std::filesystem::path& file,
                       const std::vector<std::string>& settings) {
  WrittenEntry written = read_written_deck(file);
  for (const std::string& setting : settings) apply_setting(setting, written);
  Deck deck;
  try {
    ParameterList list = conform(written, deck.sources);
    deck.model = read_model(list, absolute(file).parent_path());
    require_elastic_constants(list, deck.model);
    validate(deck.model);
    deck.output = read_output(list.sublist("Output"), deck.model.time);
    check_problems_fit_fclib(deck);
    deck.xml = write_xml_deck(list);
    deck.values = deck_values(list, deck.sources);
  } catch (const InputError& error) {
    throw deck.locate(error);
  }
  return deck;
}

}  // namespace

Deck read_deck(const std::filesystem::path& file, const std::vector<std::string>& settings,
               const Communicator& ranks) {
  Deck deck;
  ranks.agree_on_failure([&] { deck = read_on_this_rank(file, settings); });
  return deck;
}

SolverSettings read_solver_settings(const std::vector<std::string>& settings) {
  WrittenEntry written{.name = "", .source = "command line", .value{}};
  for (const std::string& setting : settings) apply_setting(setting, written);
  Sources sources;
  try {
    const SolverSettings solver = read_solver(conform_section(written, "Solver", sources));
    validate_solver(solver);
    return solver;
  } catch (const InputError& error) {
    throw sources.locate(error);
  }
}

Simulation build_simulation(const Deck& deck, const Communicator& ranks) {
  try {
    return Simulation(deck.model, ranks);
  } catch (const InputError& error) {
    throw deck.locate(error);
  }
}

void Deck::release_meshes() {
  for (Group& group : model.groups) {
    if (auto* shape = std::get_if<MeshShape>(&group.shape)) shape->mesh.reset();
  }
}

}  // namespace cairn
