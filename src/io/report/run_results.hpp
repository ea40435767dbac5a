#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/report/ground.hpp"
#include "io/report/saved_deck.hpp"
#include "io/report/trace.hpp"
#include "io/results/verdict.hpp"

namespace cairn {

/// Traces by the names of their columns. One that is missing is empty.
class Traces {
 public:
  Trace& add(const std::string& name) { return traces_[name]; }
  [[nodiscard]] const Trace& operator[](const std::string& name) const {
    static const Trace none;
    const auto found = traces_.find(name);
    return found == traces_.end() ? none : found->second;
  }

 private:
  std::map<std::string, Trace> traces_;
};

/// history.csv, with "potential_change" since its first row.
struct StepHistory {
  Traces traces;
  long long steps = 0;
  long long unconverged_steps = 0;
  std::optional<double> first_unconverged_time;
  EnergyFindings energy;

  [[nodiscard]] bool has_balance() const { return !traces["energy_error"].empty(); }
};

/// The table of one group, load, probe or the like. Beside its columns it has "dx", "dy" and "dz"
/// since its first row, and the lengths "distance", "speed" and "force". On a ground
/// that moves, "rx", "ry", "rz" and "drift" are the displacement relative to that.
struct NamedTable {
  std::string name;
  Traces traces;
};

/// All the tables of one of layout::table_folders.
struct TableSet {
  std::vector<NamedTable> tables;
  std::size_t left_out = 0;  ///< as there are too many
};

/// summary.json, or what a run that has not ended says of itself.
struct RunFacts {
  /// That file's, or "running", or "stopped" for a run that left no word. Empty if it is damaged.
  std::string status;
  std::string error;
  std::map<std::string, double> numbers;
  std::vector<std::pair<std::string, double>> phase_seconds;
  std::vector<Verdict> verdicts;

  [[nodiscard]] std::optional<double> operator[](const std::string& key) const {
    const auto found = numbers.find(key);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
  }
};

/// What a folder of results holds, but for its pictures.
struct RunResults {
  std::string title;
  SavedDeck deck;
  RunFacts facts;
  StepHistory history;
  Ground ground;
  std::map<std::string_view, TableSet> tables;  ///< by their folders
  std::vector<std::string> faults;              ///< a sentence for each file that is damaged
};

/// Throws an InputError if `folder` has no history.csv.
[[nodiscard]] RunResults read_run_results(const std::filesystem::path& folder);

}  // namespace cairn
