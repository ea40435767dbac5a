#pragma once

#include "distribution/balancer.hpp"
#include "dynamics/state/stage_progress.hpp"
#include "dynamics/state/table.hpp"
#include "observe/energy_ledger.hpp"
#include "observe/run_counters.hpp"
#include "setup/pouring.hpp"

// The tables of a checkpoint. Their columns may be added to, but never renamed or given another
// meaning, as every later version reads them.

namespace cairn {

/// What is the same on every rank.
struct RunRecord {
  long long steps = 0;
  double time = 0;
  double deepest_overlap = 0;
  RunCounters::Totals totals{};
  Balancer::Account balance{};
  EnergyLedger::Account energy{};
  double work_debt = 0;

  // With stages:
  StageProgress progress{};
  double step_start = 0;
  double step_length = 0;
  int stage = 0;
  bool is_static = false;
};

/// What one rank has once.
struct PieceRecord {
  double listed_reach = -1;
  double listed_overlap = 0;
  double constraint_work = 0;
  double listed_max_skin = BoundingBox::far;
};

/// Of an obstacle that moves.
struct ObstacleRecord {
  DriveState drive{};
  RigidMap listed_frame{};
};

/// One number of a PrototypeLibrary::history().
struct HistoryEntry {
  int prototype = 0;
  int value = 0;
};

struct StateTables {
  StateTables();

  // In the first piece:
  StateTable<RunRecord> run;
  StateTable<ObstacleRecord> obstacles;
  StateTable<Pouring::Progress> pours;
  StateTable<JointRecord> joints;
  StateTable<FlowTotals> passages;
  StateTable<SplitRecord> split_bodies;

  // In each:
  StateTable<BodyRecord> bodies;
  StateTable<Vec3> body_states;
  StateTable<SplitNode> split_nodes;
  StateTable<SplitPoint> split_points;
  StateTable<ContactMemory> contacts;
  StateTable<InterfaceRecord> interfaces;
  StateTable<BondRecord> bonds;
  StateTable<MotionFindings> findings;

  // In each too, but of use only on as many ranks, to go on with the same bits:
  StateTable<PieceRecord> piece;
  StateTable<Move> moves;
  StateTable<Vec3> listed_positions;
  StateTable<PairAxis> axes;
  StateTable<HistoryEntry> compliances;
};

}  // namespace cairn
