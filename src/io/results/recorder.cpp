#include "io/results/recorder.hpp"

#include <fstream>

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "io/results/final_state.hpp"
#include "io/results/first_rank.hpp"

namespace cairn {
namespace {

/// The most wall-clock time that a killed run loses, beyond the step that it was in.
constexpr double flush_seconds = 0.5;

/// The most memory that this process has held, in bytes. getrusage() would count its parent's too.
double peak_memory() {
  constexpr std::string_view key = "VmHWM:";
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  return 0;
}

/// For writing after a failure, where the first error is the one to report.
void ignoring_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const RunError&) {
    return;
  }
}

}  // namespace

Recorder::Recorder(const Simulation& simulation, const Model& model, const OutputSettings& settings,
                   const ResultFolder& folder, const Stopwatch& wall_clock,
                   const Communicator& ranks)
    : simulation_(simulation),
      model_(model),
      folder_(folder),
      ranks_(ranks),
      settings_(settings),
      picture_schedule_(settings.interval, model.time.step),
      wall_clock_(wall_clock) {}

void Recorder::start(std::string_view deck_xml) {
  const Stopwatch watch;
  folder_.begin_run(deck_xml);
  on_first_rank(ranks_, [&] { histories_.emplace(folder_); });
  pictures_.emplace(folder_.path(), model_, settings_, ranks_).take(simulation_);
  flush();
  output_seconds_ += watch.seconds();
}

void Recorder::record(const StepReport& step) {
  const Stopwatch watch;
  const Energies energies = simulation_.energies();
  const std::vector<GroupState> groups = simulation_.groups();
  const std::vector<LoadState> loads = simulation_.loads();
  if (histories_) histories_->add_step(step, energies, groups, loads);
  if (pictures_ && picture_schedule_.is_due(simulation_.steps())) pictures_->take(simulation_);
  // The ranks' clocks differ, and they must all flush or all not.
  if (ranks_.max(since_flush_.seconds()) >= flush_seconds) flush();
  output_seconds_ += watch.seconds();
}

RunSummary Recorder::finish(RunStatus status) {
  const Stopwatch watch;
  if (pictures_) pictures_->take(simulation_);
  flush();
  write_final_state(folder_, simulation_.bodies(), ranks_);
  output_seconds_ += watch.seconds();

  RunSummary summary = summarise(status, {});
  on_first_rank(ranks_, [&] { write_summary(folder_, summary); });
  return summary;
}

void Recorder::abandon(const std::string& error) {
  // The summary goes first, as it matters most and the disk may be nearly full.
  const RunSummary summary = summarise(RunStatus::failed, error);
  ignoring_failure([&] { on_first_rank(ranks_, [&] { write_summary(folder_, summary); }); });
  if (pictures_) ignoring_failure([&] { pictures_->flush(); });
  ignoring_failure([&] { flush_histories(); });
}

void Recorder::flush() {
  flush_histories();
  if (pictures_) pictures_->flush();
  since_flush_.lap();
}

void Recorder::flush_histories() {
  ranks_.agree_on_failure([&] {
    if (histories_) histories_->flush();
  });
}

RunSummary Recorder::summarise(RunStatus status, const std::string& error) const {
  return {.status = status,
          .error = error,
          .steps = simulation_.steps(),
          .time = simulation_.time(),
          .ranks = ranks_.size(),
          .threads = Runtime::threads(),
          .wall_seconds = ranks_.max(wall_clock_.seconds()),
          .output_seconds = ranks_.max(output_seconds_),
          .peak_memory_bytes = static_cast<long long>(ranks_.sum(peak_memory())),
          .statistics = simulation_.statistics()};
}

}  // namespace cairn
