#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/joints/joints.hpp"
#include "model/model.hpp"
#include "observe/observations.hpp"

namespace cairn {

/// The model's sinks and gauges, and what has passed each. Every rank has the totals.
class Flows {
 public:
  Flows(const Model& model, const Communicator& ranks);

  /// Removes the bodies whose centres were in a sink during the last step, of length h, unless a
  /// joint holds them. Returns whether any rank lost one. Collective.
  bool drain(double h, const Joints& joints, Bodies& bodies);

  // Around a step, in which the owned bodies keep their order:
  void note_places(const Bodies& bodies);
  /// Collective.
  void count_crossings(const Bodies& bodies);

  /// The sinks', and then the gauges'.
  [[nodiscard]] std::span<const FlowTotals> totals() const { return totals_; }
  [[nodiscard]] std::span<FlowTotals> totals() { return totals_; }
  [[nodiscard]] std::size_t sink_count() const { return sinks_.size(); }

 private:
  /// Adds to the totals from `first` on, and returns whether anything passed. Collective.
  bool add_up(std::vector<double> counts_and_masses, std::size_t first);

  Communicator ranks_;
  std::vector<Sink> sinks_;
  std::vector<Gauge> gauges_;
  std::vector<std::vector<char>> counts_group_;  ///< in the order of the totals
  std::vector<FlowTotals> totals_;
  std::vector<Vec3> centres_;  ///< at the start of the step
};

}  // namespace cairn
