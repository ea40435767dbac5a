#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "commands.hpp"
#include "dynamics/simulation.hpp"
#include "geometry/bounding_box.hpp"
#include "io/deck/choices.hpp"
#include "io/deck/deck.hpp"
#include "warnings.hpp"

namespace cairn {
namespace {

struct ShapeText {
  std::string operator()(const BoxShape& /*box*/) const { return "Box"; }
  std::string operator()(const MeshShape& /*mesh*/) const { return "Mesh"; }
  std::string operator()(const PlaneShape& /*plane*/) const { return "Plane"; }
  std::string operator()(const SphereShape& /*sphere*/) const { return "Sphere"; }
  std::string operator()(const EllipsoidShape& /*ellipsoid*/) const { return "Ellipsoid"; }
  std::string operator()(const ConvexShape& /*convex*/) const { return "Convex"; }
  std::string operator()(const PipeShape& pipe) const {
    return fmt::format("Pipe of {} facets", pipe.facets);
  }

  /// An STL file has no unit, so its size is worth a look.
  std::string operator()(const SurfaceShape& surface) const {
    BoundingBox box;
    for (const Triangle& triangle : *surface.triangles) box.include(BoundingBox::around(triangle));
    return fmt::format("Surface of {} triangles, {:.6g}", surface.triangles->size(),
                       fmt::join((box.upper - box.lower).components, " x "));
  }
};

std::string centre_text(const GroupState& state) {
  if (state.bodies == 0) return "-";
  return fmt::format("({:.6g})", fmt::join(state.centre.components, ", "));
}

std::string shape_text(const Group& group, const GroupState& state) {
  std::string text = std::visit(ShapeText{}, group.shape);
  if (group.pour) text += fmt::format(", with {} more to pour", group.pour->count - state.bodies);
  return text;
}

std::string group_table(const Model& model, const std::vector<GroupState>& states) {
  std::size_t name_width = std::string_view("group").size();
  std::size_t centre_width = std::string_view("centre").size();
  for (std::size_t g = 0; g < states.size(); ++g) {
    name_width = std::max(name_width, model.groups[g].name.size());
    centre_width = std::max(centre_width, centre_text(states[g]).size());
  }
  const auto row = [&](const auto&... cells) {
    return fmt::format("{2:<{0}}  {3:<14}  {4:>8}  {5:>12}  {6:<{1}}  {7}\n", name_width,
                       centre_width, cells...);
  };
  std::string table = row("group", "kinematics", "bodies", "mass", "centre", "shape");
  for (std::size_t g = 0; g < states.size(); ++g) {
    const Group& group = model.groups[g];
    const GroupState& state = states[g];
    table += row(group.name, choice_name(kinematics_choices, group.kinematics), state.bodies,
                 group.kinematics == Kinematics::obstacle ? "-" : fmt::format("{:.6g}", state.mass),
                 centre_text(state), shape_text(group, state));
  }
  return table;
}

std::string description(const Model& model, const Simulation& simulation) {
  const std::vector<GroupState> groups = simulation.groups();
  const RunStatistics totals = simulation.statistics();
  double mass = 0;
  for (const GroupState& group : groups) mass += group.mass;
  return group_table(model, groups) +
         fmt::format(
             "\nmoving bodies       {}\nmass                {:.6g}\ndegrees of freedom  {}\n"
             "steps               {} of {}, to time {}\n",
             totals.bodies, mass, totals.dofs, simulation.total_steps(), model.time.step,
             model.time.end);
}

}  // namespace

int check_command(const CheckOptions& options, const Communicator& ranks) {
  const Deck deck = read_deck(options.deck, options.settings, ranks);
  const Simulation simulation = build_simulation(deck, ranks);
  const std::string text = description(deck.model, simulation);
  if (ranks.rank() == 0) {
    fmt::print(stderr, "{}", overlap_warnings(deck.model, simulation.starting_overlaps()));
    fmt::print("{} is valid.\n\n{}", options.deck.string(), text);
  }
  return 0;
}

}  // namespace cairn
