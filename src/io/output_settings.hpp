#pragma once

namespace cairn {

struct OutputSettings {
  /// Simulated time between pictures. It is positive, except that a run of no length may have 0.
  double interval = 0;

  /// Whether to write the pictures for ParaView.
  bool vtk = true;
};

}  // namespace cairn
