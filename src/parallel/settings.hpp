#pragma once

namespace cairn {

enum class Partitioner { multi_jagged, rcb, graph };

/// When the bodies and the constraints are shared out again.
enum class Rebalance { when_it_pays, never, every_step };

/// Which finite-element bodies have their elements shared among all ranks, and are solved by
/// multigrid.
enum class SplitChoice { automatic, always, never };

struct ParallelSettings {
  Partitioner partitioner = Partitioner::multi_jagged;

  /// The largest rank's load over the mean, above which a rebalance is considered; at least 1.
  double imbalance_tolerance = 1.05;
  Rebalance rebalance = Rebalance::when_it_pays;
  SplitChoice split_bodies = SplitChoice::automatic;
};

}  // namespace cairn
