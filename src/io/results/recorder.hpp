#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"
#include "core/timer.hpp"
#include "dynamics/simulation.hpp"
#include "io/output_settings.hpp"
#include "io/results/folder.hpp"
#include "io/results/pictures/pictures.hpp"
#include "io/results/rewind.hpp"
#include "io/results/schedule.hpp"
#include "io/results/summary.hpp"
#include "io/results/tables/histories.hpp"

namespace cairn {

/// Watches a simulation and writes all of its results.
///
/// Call start() or resume(), then record() after each step, then record_end() and finish(); or
/// abandon(), if any of these or a step throws a RunError. All are collective, and throw on every
/// rank together.
class Recorder {
 public:
  /// `wall_clock` has run since the program began to read its input.
  Recorder(const Simulation& simulation, const Model& model, const OutputSettings& settings,
           const ResultFolder& folder, const Stopwatch& wall_clock, const Communicator& ranks);

  /// Replaces what the folder held by the deck and the first picture.
  void start(std::string_view deck_xml);

  /// Takes up the results that the folder holds, for a simulation that was restarted from `point`.
  /// On rank 0 it returns a sentence for each table that has lost rows.
  std::vector<std::string> resume(std::string_view deck_xml, const ResumePoint& point);

  void record(const StepReport& step);

  /// Puts all the rows and lists so far on the disk, as a checkpoint must not be ahead of them, and
  /// then calls `write`. Its time counts as output.
  void checkpoint(const std::function<void()>& write);

  /// Writes the last picture, that of any mechanism, and final.csv.
  void record_end();

  /// Writes summary.json.
  RunSummary finish(RunStatus status);

  /// Saves what still can be saved, and a summary that gives `error`.
  void abandon(const std::string& error);

  /// The same for an error that only this rank knows of, so the summary has what this rank knew at
  /// the start. Of ranks that fail together, one writes it, and is told so. It is not collective.
  bool abandon_alone(const std::string& error);

 private:
  void open_series();
  /// With the rows of interfaces.csv, unless this step has them.
  void take_picture();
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
  long long pictured_step_ = -1;

  RunSummary known_;  ///< as at the start, but for the steps that are complete and their time

  Stopwatch wall_clock_;
  Stopwatch since_flush_;
  double output_seconds_ = 0;
};

}  // namespace cairn
