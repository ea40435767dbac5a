#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <vector>

#include "core/communicator.hpp"
#include "io/results/pictures/obstacle_series.hpp"
#include "io/results/pictures/picture_plan.hpp"
#include "io/results/pictures/vtk_series.hpp"
#include "model/model.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// What one rank knows of the picture at one time.
struct Snapshot {
  double time = 0;
  Fields fields{};
  std::vector<ContactState> contacts{};
  std::vector<ObstacleOutline> obstacles{};
  std::optional<std::vector<InterfacePoint>> interfaces{};  ///< in a model that keeps them
};

/// The .pvd files and their frames. Every function is collective.
class VtkPictures {
 public:
  VtkPictures(const std::filesystem::path& folder, const Model& model, const Communicator& ranks);

  /// Goes on from the pictures that the folder has.
  void resume();

  /// Writes a picture. It is not listed if that fails on any rank.
  void add(Snapshot snapshot);

  /// The same on another thread, unless it is large. A failure is thrown by the next call of any of
  /// these three.
  void begin_adding(Snapshot snapshot);

  /// Brings the lists up to date, with all the pictures so far.
  void flush();

 private:
  [[nodiscard]] bool has_meshes() const { return plan_.divisions > 0 || plan_.has_other_bodies; }
  /// It does not communicate.
  void write(Snapshot snapshot);
  /// Waits for the picture that is being written, if there is one, and lists it.
  void finish_adding();

  PicturePlan plan_;
  Facets sphere_;  ///< that stands for each particle, if any does
  VtkSeries bodies_;
  VtkSeries particles_;
  VtkSeries contacts_;
  VtkSeries interfaces_;
  ObstacleSeries obstacles_;
  Communicator ranks_;
  double time_ = 0;  ///< of the picture that is being written
  bool has_interfaces_ = false;
  std::future<void> writing_;  ///< last, so that it ends before what it uses
};

}  // namespace cairn
