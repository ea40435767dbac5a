#include "dynamics/state/save.hpp"

#include <algorithm>

#include "dynamics/state/tables.hpp"

namespace cairn {
namespace {

/// A copy of all the records at once would add a third to the run's memory.
constexpr std::size_t records_at_once = 1 << 14;

void save_obstacles(const Scene& scene, const StateTables& tables, StateWriter& writer) {
  const Listing& listing = scene.search.lists().listing();
  std::vector<ObstacleRecord> moving;
  for (std::size_t o = 0; o < scene.obstacles.size(); ++o) {
    const Obstacle& obstacle = scene.obstacles[o];
    if (!obstacle.moves()) continue;
    moving.push_back(
        {obstacle.drive_state(), listing.reach < 0 ? obstacle.frame() : listing.frames[o]});
  }
  tables.obstacles.append(writer, moving);
}

void save_bodies(const Bodies& bodies, const StateTables& tables, StateWriter& writer) {
  const std::size_t count = bodies.owned().size();
  for (std::size_t first = 0; first < count; first += records_at_once) {
    const BodyRecords records = bodies.records(first, std::min(records_at_once, count - first));
    tables.bodies.append(writer, records.bodies);
    tables.body_states.append(writer, records.states);
  }
}

void save_contacts(const ContactHistory& history, const StateTables& tables, StateWriter& writer) {
  std::vector<ContactMemory> memories;
  history.for_each_memory([&](const ContactMemory& memory) {
    memories.push_back(memory);
    if (memories.size() < records_at_once) return;
    tables.contacts.append(writer, memories);
    memories.clear();
  });
  tables.contacts.append(writer, memories);
}

void save_compliances(const PrototypeLibrary& library, const StateTables& tables,
                      StateWriter& writer) {
  std::vector<HistoryEntry> entries;
  for (int prototype = 0; prototype < library.size(); ++prototype) {
    for (const int value : library.history(prototype)) entries.push_back({prototype, value});
  }
  tables.compliances.append(writer, entries);
}

}  // namespace

void save_state(const RunState& run, StateWriter& writer) {
  const auto& [scene, population, flows, balancer, ledger, audit, counters, progress] = run;
  const StateTables tables;
  if (scene.ranks.rank() == 0) {
    tables.run.append(
        writer, {scene.step.number, scene.step.end, scene.search.deepest_overlap(),
                 counters.totals(), balancer.account(), ledger.account(), scene.work_debt, progress,
                 scene.step.start, scene.step.length, scene.step.stage, scene.step.is_static});
    save_obstacles(scene, tables, writer);
    for (const Pouring& pouring : population.pourings())
      tables.pours.append(writer, pouring.progress());
    tables.joints.append(writer, scene.joints.records());
    tables.passages.append(writer, flows.totals());
  }
  save_bodies(scene.bodies, tables, writer);
  for (const auto& [id, body] : scene.bodies.split_bodies()) {
    if (scene.ranks.rank() == 0) tables.split_bodies.append(writer, body.record());
    const auto [nodes, points] = body.share();
    tables.split_nodes.append(writer, nodes);
    tables.split_points.append(writer, points);
  }
  save_contacts(scene.history, tables, writer);
  const auto [pairs, bonds] = scene.interfaces.records();
  tables.interfaces.append(writer, pairs);
  tables.bonds.append(writer, bonds);
  tables.findings.append(writer, audit.own_findings());

  const NeighbourLists& lists = scene.search.lists();
  const Listing& listing = lists.listing();
  tables.piece.append(writer, {listing.reach, listing.overlap, counters.workload(scene).constraints,
                               listing.max_skin});
  tables.moves.append(writer, balancer.moves());
  tables.listed_positions.append(writer, listing.positions);
  tables.axes.append(writer, lists.axes());
  save_compliances(scene.library, tables, writer);
}

}  // namespace cairn
