#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/communicator.hpp"
#include "core/timer.hpp"
#include "dynamics/simulation.hpp"
#include "io/output_settings.hpp"
#include "io/results/folder.hpp"
#include "io/results/histories.hpp"
#include "io/results/pictures.hpp"
#include "io/results/schedule.hpp"
#include "io/results/summary.hpp"

namespace cairn {

/// Watches a simulation and writes all of its results.
///
/// Call start(), then record() after each step, then finish(); or abandon(), if any of these or a
/// step throws a RunError. All are collective, and throw on every rank together.
class Recorder {
 public:
  /// `wall_clock` has run since the program began to read its input.
  Recorder(const Simulation& simulation, const Model& model, const OutputSettings& settings,
           const ResultFolder& folder, const Stopwatch& wall_clock, const Communicator& ranks);

  /// Replaces what the folder held by the deck and the first picture.
  void start(std::string_view deck_xml);

  void record(const StepReport& step);

  /// Writes the last picture, final.csv and summary.json.
  RunSummary finish(RunStatus status);

  /// Saves what still can be saved, and a summary that gives `error`.
  void abandon(const std::string& error);

 private:
  void flush();
  void flush_histories();
  [[nodiscard]] RunSummary summarise(RunStatus status, const std::string& error) const;

  const Simulation& simulation_;
  const Model& model_;
  const ResultFolder& folder_;
  Communicator ranks_;
  OutputSettings settings_;
  Schedule picture_schedule_;

  std::optional<Histories> histories_;  ///< on rank 0
  std::optional<Pictures> pictures_;

  Stopwatch wall_clock_;
  Stopwatch since_flush_;
  double output_seconds_ = 0;
};

}  // namespace cairn
