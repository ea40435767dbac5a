#pragma once

namespace cairn {

struct ContactSettings {
  double friction = 0;

  /// Steps between bodies up to this height do not catch a sliding body. Zero chooses 1/2000 of a
  /// body's thickness.
  double flush_tolerance = 0;
};

}  // namespace cairn
