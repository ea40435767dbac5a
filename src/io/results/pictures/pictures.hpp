#pragma once

#include <filesystem>
#include <optional>

#include "core/communicator.hpp"
#include "dynamics/simulation.hpp"
#include "io/output_settings.hpp"
#include "io/results/pictures/exodus_series.hpp"
#include "io/results/pictures/vtk_pictures.hpp"

namespace cairn {

/// A run's pictures, in each of the formats that the settings ask for. Every function is
/// collective.
class Pictures {
 public:
  Pictures(const std::filesystem::path& folder, const Model& model, const OutputSettings& settings,
           const Communicator& ranks);

  /// Goes on from the pictures that the folder has, after that step.
  void resume(long long step);

  /// Adds the present state to every series, unless they have it. The VTK files are written
  /// meanwhile, so it is the next call, or flush(), that throws if that fails.
  void take(const Simulation& simulation);

  void flush();

 private:
  std::optional<VtkPictures> vtk_;
  std::optional<ExodusSeries> exodus_;
  long long last_step_ = -1;
};

}  // namespace cairn
