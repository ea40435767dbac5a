#include "io/deck/signals.hpp"

#include <set>

#include "io/deck/files/signal_file.hpp"
#include "io/deck/lists.hpp"
#include "io/deck/sources.hpp"

namespace cairn {
namespace {

using namespace lists;
using Teuchos::ParameterList;

/// `room` is for points, and loses those of this file.
TableWave read_recorded_wave(ParameterList& list, const std::filesystem::path& folder,
                             bool is_acceleration, std::size_t& room) {
  const SignalLayout layout{text_at(list, "Column"), optional_at<double>(list, "Time Step"), room};
  TableWave table = blaming(list.name() + "/File", [&] {
    return read_signal_file(resolve_file(list, "File", folder), layout);
  });
  room -= table.times.size();
  // The last acceleration of a record, if it were held, would drive the obstacle ever faster.
  table.is_held = list.get<std::string>("Outside", is_acceleration ? "Zero" : "Held") == "Held";
  return table;
}

std::set<std::string> acceleration_names(const std::vector<Group>& groups) {
  std::set<std::string> names;
  for (const Group& group : groups) {
    names.insert(group.motion.acceleration);
    for (const Shift& shift : group.motion.shifts) names.insert(shift.acceleration);
  }
  return names;
}

}  // namespace

void read_signal_files(ParameterList& deck, const std::filesystem::path& folder, Model& model) {
  if (!deck.isSublist("Signals")) return;
  std::set<std::string> accelerations = acceleration_names(model.groups);
  for (const Load& load : model.loads) {
    if (load.type == LoadType::acceleration) accelerations.insert(load.signal);
  }
  std::size_t room = max_signal_points;
  for (const auto& named : deck.sublist("Signals")) {
    ParameterList& list = deck.sublist("Signals").sublist(named.first);
    if (!list.isParameter("File")) continue;
    model.signals[named.first].wave =
        read_recorded_wave(list, folder, accelerations.contains(named.first), room);
  }
}

}  // namespace cairn
