#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "model/model.hpp"
#include "observe/findings.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// One finding on how far a run can be trusted, as plain text.
struct Verdict {
  /// Only a report gives a note, for what its files do not tell.
  enum class Level { note, good, warning, bad };
  static constexpr std::array<std::string_view, 4> level_names{"note", "good", "warning", "bad"};

  std::string topic;  ///< "run", "convergence", "energy", "overlap", "step" or "files"
  Level level = Level::note;
  std::string headline;  ///< one sentence
  std::string detail;    ///< unless it is good, this ends with a remedy

  [[nodiscard]] std::string_view level_name() const { return level_names[static_cast<int>(level)]; }
  [[nodiscard]] std::string text() const {
    return detail.empty() ? headline : headline + ' ' + detail;
  }
};

/// An error counts from this share of the energy in play, or of a body's thickness.
inline constexpr double acceptable_share = 0.01;

/// What is known of the solver's success.
struct Convergence {
  double steps = 0;
  double unconverged_steps = 0;
  double merit_max = 0;
  std::optional<double> tolerance{};
  std::optional<double> first_unconverged_time{};
  ToleratedMisses misses{};
  double min_thickness = 0;
};

/// `status` is as in summary.json. `reached` says how far the run came, as in "time 0.5".
[[nodiscard]] Verdict verdict_on_run(std::string_view status, const std::string& reached,
                                     const std::string& error);
[[nodiscard]] Verdict verdict_on_convergence(const Convergence& convergence);
[[nodiscard]] Verdict verdict_on_energy(const EnergyFindings& energy);
/// `deepest` is the deepest overlap that the search for contacts found.
[[nodiscard]] Verdict verdict_on_overlap(const Model& model, const MotionFindings& motion,
                                         double deepest);
[[nodiscard]] Verdict verdict_on_step(const Model& model, const MotionFindings& motion);

}  // namespace cairn
