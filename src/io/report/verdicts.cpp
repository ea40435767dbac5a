#include "io/report/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/report/html.hpp"

namespace cairn {
namespace {

using enum Verdict::Level;

Verdict run_verdict(const RunResults& results) {
  const std::string& status = results.facts.status;
  const double time =
      std::max(results.history.traces["time"].last().value, results.facts["time"].value_or(0));
  std::string reached = "time " + number_text(time, 6);
  const auto end = results.deck.number({"Time", "End"});
  if (status != "finished" && end && *end > 0) {
    reached += fmt::format(" of {} ({})", number_text(*end, 6), percent_text(time / *end));
  }
  if (status == "running") {
    return {"run", note, "The run is still going.",
            "This page shows it up to " + reached + ". Make the report again for more."};
  }
  if (status != "finished" && status != "collapsed" && status != "failed" &&
      status != "interrupted" && status != "stopped") {
    return {"run", warning, "summary.json does not say how the run ended.",
            "Its results reach " + reached + '.'};
  }
  return verdict_on_run(status, reached, results.facts.error);
}

Verdict convergence_verdict(const RunResults& results) {
  const StepHistory& history = results.history;
  // A table may have lost rows that the summary counts, and a running one is ahead of it.
  const auto at_least = [&](const char* key, double counted) {
    return std::max(results.facts[key].value_or(0), counted);
  };
  const double steps = at_least("steps", static_cast<double>(history.steps));
  if (steps == 0) return {"convergence", note, "No step has been recorded yet.", ""};
  // Only the run knew what its misses did.
  const auto own = std::ranges::find(results.facts.verdicts, "convergence", &Verdict::topic);
  const double counted = results.facts["unconverged_steps"].value_or(0);
  if (own != results.facts.verdicts.end() && own->level != bad && counted > 0 &&
      counted >= static_cast<double>(history.unconverged_steps))
    return *own;
  return verdict_on_convergence(
      {steps, at_least("unconverged_steps", static_cast<double>(history.unconverged_steps)),
       at_least("merit_max", history.traces["merit"].greatest().value),
       results.deck.number({"Solver", "Tolerance"}), history.first_unconverged_time});
}

Verdict energy_verdict(const StepHistory& history) {
  if (history.has_balance()) return verdict_on_energy(history.energy);
  return {
      "energy", note, "The energy balance is not known.",
      "history.csv lacks its columns, as it does if an earlier version of Cairn began the run."};
}

Verdict overlap_verdict(const StepHistory& history, std::optional<double> body_size) {
  const Sample deepest = history.traces["penetration"].greatest();
  if (deepest.value <= 0) return {"overlap", good, "The search for contacts found no overlap.", ""};
  const std::string headline = "The deepest overlap was " + number_text(deepest.value) + '.';
  const std::string when = "It came at time " + number_text(deepest.time, 6);
  if (!body_size) return {"overlap", note, headline, when + '.'};
  const double share = deepest.value / *body_size;
  const std::string detail = fmt::format("{}, and is {} of the smallest body's size.", when,
                                         share < 1e-6 ? "under 0.0001%" : percent_text(share));
  if (share <= acceptable_share) return {"overlap", good, headline, detail};
  return {"overlap", warning, headline,
          detail + " Unless the contacts are meant to be that soft, shorten Time/Step."};
}

}  // namespace

std::vector<Verdict> verdicts_on(const RunResults& results, std::optional<double> body_size) {
  std::vector<Verdict> verdicts{run_verdict(results), convergence_verdict(results)};
  if (results.history.steps > 0) {
    for (const Verdict& inferred :
         {energy_verdict(results.history), overlap_verdict(results.history, body_size),
          Verdict{"step", note, "Whether the step was short enough is not known.",
                  "The run left no verdict on it."}}) {
      const auto own = std::ranges::find(results.facts.verdicts, inferred.topic, &Verdict::topic);
      verdicts.push_back(own != results.facts.verdicts.end() ? *own : inferred);
    }
  }
  if (results.faults.empty()) return verdicts;
  Verdict& files = verdicts.emplace_back(
      Verdict{"files", warning, "Some files are not as the run wrote them.", ""});
  for (const std::string& fault : results.faults) files.detail += fault + ' ';
  return verdicts;
}

}  // namespace cairn
