#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "commands.hpp"
#include "dynamics/simulation.hpp"
#include "io/deck/choices.hpp"
#include "io/deck/deck.hpp"

namespace cairn {
namespace {

std::string group_table(const Model& model, const std::vector<GroupState>& states) {
  std::size_t width = std::string_view("group").size();
  for (const Group& group : model.groups) width = std::max(width, group.name.size());
  const auto row = [&](const auto&... cells) {
    return fmt::format("{1:<{0}}  {2:<14}  {3:>8}  {4:>12}  {5}\n", width, cells...);
  };
  std::string table = row("group", "kinematics", "bodies", "mass", "centre");
  for (std::size_t g = 0; g < states.size(); ++g) {
    const Group& group = model.groups[g];
    const GroupState& state = states[g];
    table += row(group.name, choice_name(kinematics_choices, group.kinematics), state.bodies,
                 group.kinematics == Kinematics::obstacle ? "-" : fmt::format("{:.6g}", state.mass),
                 fmt::format("({:.6g})", fmt::join(state.centre.components, ", ")));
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
  const std::string text = description(deck.model, build_simulation(deck, ranks));
  if (ranks.rank() == 0) fmt::print("{} is valid.\n\n{}", options.deck.string(), text);
  return 0;
}

}  // namespace cairn
