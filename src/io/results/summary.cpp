#include "io/results/summary.hpp"

#include <nlohmann/json.hpp>

#include "io/results/files.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(RunStatus status) {
  if (status == RunStatus::finished) return "finished";
  return status == RunStatus::interrupted ? "interrupted" : "failed";
}

Json phases_of(const RunSummary& summary) {
  const PhaseSeconds& seconds = summary.statistics.phase_seconds;
  return {{"setup", seconds.setup},
          {"bodies", seconds.bodies},
          {"contact", seconds.contact},
          {"solver", seconds.solver},
          {"output", summary.output_seconds}};
}

Json tables_of(const std::vector<std::string>& names, const std::vector<std::string>& files) {
  Json tables = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    tables.push_back({{"name", names[i]}, {"file", files[i]}});
  }
  return tables;
}

}  // namespace

void write_summary(const ResultFolder& folder, const RunSummary& summary) {
  const RunStatistics& totals = summary.statistics;
  Json json = {{"status", name_of(summary.status)},
               {"steps", summary.steps},
               {"time", summary.time},
               {"bodies", totals.bodies},
               {"dofs", totals.dofs},
               {"ranks", summary.ranks},
               {"threads", summary.threads},
               {"wall_seconds", summary.wall_seconds},
               {"phase_seconds", phases_of(summary)},
               {"peak_memory_bytes", summary.peak_memory_bytes},
               {"contacts_mean", totals.contacts_mean},
               {"iterations_mean", totals.iterations_mean},
               {"matvecs", totals.matvecs},
               {"unconverged_steps", totals.unconverged_steps},
               {"fallback_steps", totals.fallback_steps},
               {"merit_max", totals.merit_max},
               {"penetration_max", totals.penetration_max},
               {"rebalances", totals.rebalances},
               {"body_imbalance", totals.body_imbalance},
               {"constraint_imbalance", totals.constraint_imbalance},
               {"groups", tables_of(folder.group_names(), folder.group_files())},
               {"loads", tables_of(folder.load_names(), folder.load_files())}};
  if (summary.status == RunStatus::failed) json["error"] = summary.error;

  // A name or a path may hold bytes that are not UTF-8, which JSON cannot.
  const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace);
  write_atomically(folder.path() / layout::summary, text + '\n');
}

}  // namespace cairn
