#pragma once

namespace cairn {

struct OutputSettings {
  /// Simulated time between pictures; positive.
  double interval = 0;

  /// Whether to write the pictures for ParaView.
  bool vtk = true;
  bool exodus = false;  ///< whether to write the pictures as an Exodus file too
};

}  // namespace cairn
