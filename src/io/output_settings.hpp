#pragma once

namespace cairn {

struct OutputSettings {
  /// Simulated time between pictures; positive.
  double interval = 0;

  /// Whether to write the pictures for ParaView.
  bool vtk = true;
};

}  // namespace cairn
