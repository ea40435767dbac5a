#pragma once

namespace cairn {

enum class Partitioner { multi_jagged, rcb };

struct ParallelSettings {
  Partitioner partitioner = Partitioner::multi_jagged;

  /// The largest rank's load over the mean that a partition may have; at least 1.
  double imbalance_tolerance = 1.05;
};

}  // namespace cairn
