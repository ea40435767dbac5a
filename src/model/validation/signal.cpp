#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/error.hpp"

namespace cairn {
namespace {

/// The checks on one signal. There is an overload for each kind of wave.
struct WaveCheck {
  std::string path;
  double step = 0;

  void operator()(const ConstantWave& /*wave*/) const {}

  void operator()(const TableWave& wave) const {
    if (wave.times.empty()) {
      throw InputError(path + "/Times", "the table is empty", "Give at least one time");
    }
    if (wave.values.size() != wave.times.size()) {
      throw InputError(
          path + "/Values",
          fmt::format("there are {} values for {} times", wave.values.size(), wave.times.size()),
          "Give one value for each time");
    }
    const auto halt = std::ranges::adjacent_find(wave.times, std::greater_equal());
    if (halt == wave.times.end()) return;
    throw InputError(path + "/Times",
                     fmt::format("the times do not increase: {} follows {}", halt[1], halt[0]),
                     "Make each time later than the one before");
  }

  void operator()(const SineWave& wave) const {
    require_resolved(path + "/Frequency", wave.frequency);
  }

  void operator()(const SweepWave& wave) const {
    require_resolved(path + "/Start Frequency", wave.start_frequency);
    require_resolved(path + "/End Frequency", wave.end_frequency);
  }

  void require_resolved(const std::string& place, double frequency) const {
    if (frequency <= 0.5 / step) return;
    throw InputError(place,
                     fmt::format("{} is above {:g}, the most that a step of {} can resolve",
                                 frequency, 0.5 / step, step),
                     "Shorten Time/Step, so that a cycle has many steps");
  }
};

}  // namespace

void validate_signal(const std::string& path, const Signal& signal, double step) {
  std::visit(WaveCheck{path, step}, signal.wave);
}

}  // namespace cairn
