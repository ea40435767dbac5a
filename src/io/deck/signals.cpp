#include "io/deck/signals.hpp"

#include <set>

#include "io/deck/files/signal_file.hpp"
#include "io/deck/lists.hpp"
#include "io/deck/sources.hpp"

namespace cairn {
namespace {

using namespace lists;
using Teuchos::ParameterList;

decltype(Signal::wave) read_wave(const ParameterList& list) {
  const std::string type = text_at(list, "Type");
  if (type == "Constant") return ConstantWave{list.get<double>("Value")};
  if (type == "Table") {
    return TableWave{array_at<double>(list, "Times"), array_at<double>(list, "Values")};
  }
  if (type == "Sine") return SineWave{list.get<double>("Amplitude"), list.get<double>("Frequency")};
  return SweepWave{list.get<double>("Amplitude"), list.get<double>("Start Frequency"),
                   list.get<double>("End Frequency"), list.get<double>("Duration")};
}

/// `room` is for points, and loses those of this file.
TableWave read_recorded_wave(ParameterList& list, const std::filesystem::path& folder,
                             bool is_acceleration, std::size_t& room) {
  const SignalLayout layout{text_at(list, "Column"), optional_at<double>(list, "Time Step"), room};
  if (layout.time_step) require_positive(list.name() + "/Time Step", *layout.time_step);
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

std::map<std::string, Signal> read_signals(ParameterList& deck, const std::vector<Group>& groups,
                                           const std::filesystem::path& folder) {
  std::map<std::string, Signal> signals;
  if (!deck.isSublist("Signals")) return signals;
  const std::set<std::string> accelerations = acceleration_names(groups);
  std::size_t room = max_signal_points;
  for (const auto& named : deck.sublist("Signals")) {
    ParameterList& list = deck.sublist("Signals").sublist(named.first);
    signals[named.first] = {
        list.isParameter("File")
            ? read_recorded_wave(list, folder, accelerations.contains(named.first), room)
            : read_wave(list),
        list.get<double>("Scale"), list.get<double>("Delay")};
  }
  return signals;
}

}  // namespace cairn
