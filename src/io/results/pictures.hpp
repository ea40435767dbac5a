#pragma once

#include <filesystem>

#include "core/communicator.hpp"
#include "dynamics/simulation.hpp"
#include "io/results/vtk_series.hpp"

namespace cairn {

/// results.pvd and contacts.pvd. Every function is collective.
class Pictures {
 public:
  Pictures(const std::filesystem::path& folder, const Communicator& ranks);

  /// Adds the present state to both series, unless they have it.
  void take(const Simulation& simulation);

  void flush();

 private:
  VtkSeries bodies_;
  VtkSeries contacts_;
  int rank_;
  long long last_step_ = -1;
};

}  // namespace cairn
