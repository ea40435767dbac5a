#include "distribution/migration.hpp"

#include <algorithm>
#include <set>

#include "body/mesh_bytes.hpp"
#include "parallel/exchange.hpp"
#include "parallel/partition.hpp"

namespace cairn {
namespace {

struct PackedBody {
  const BodyRecord* record;
  std::span<const Vec3> state;
};

void list_bodies(std::span<const BodyRecord> records, std::span<const Vec3> states,
                 std::vector<PackedBody>& list) {
  for (const BodyRecord& record : records) {
    list.push_back({&record, states.first(record.state_size)});
    states = states.subspan(record.state_size);
  }
}

void append_body(const PackedBody& body, std::vector<BodyRecord>& records,
                 std::vector<Vec3>& states) {
  records.push_back(*body.record);
  states.insert(states.end(), body.state.begin(), body.state.end());
}

}  // namespace

void fetch_meshes(PrototypeLibrary& library, const Communicator& ranks,
                  std::span<const int> neighbours,
                  const std::vector<std::vector<int>>& prototypes) {
  if (!library.is_divided()) return;
  std::set<int> ordered;
  std::vector<std::vector<int>> lacking(neighbours.size());
  for (std::size_t n = 0; n < neighbours.size(); ++n) {
    std::ranges::copy_if(prototypes[n], std::back_inserter(lacking[n]), [&](int prototype) {
      return library.lacks(prototype) && ordered.insert(prototype).second;
    });
  }
  const auto asked = exchange_lists(ranks, neighbours, lacking);
  std::vector<std::vector<std::byte>> meshes(neighbours.size());
  for (std::size_t n = 0; n < neighbours.size(); ++n) {
    for (const int prototype : asked[n]) append_mesh(library.mesh(prototype), meshes[n]);
  }
  meshes = exchange_lists(ranks, neighbours, meshes);
  for (std::size_t n = 0; n < neighbours.size(); ++n) {
    std::span<const std::byte> bytes = meshes[n];
    for (const int prototype : lacking[n]) library.supply(prototype, take_mesh(bytes));
  }
}

BodyRecords send_bodies(const BodyRecords& records, std::span<const int> destinations,
                        PrototypeLibrary& library, const Communicator& ranks) {
  const std::vector<int> neighbours = partners(ranks, destinations);
  std::vector<PackedBody> before;
  list_bodies(records.bodies, records.states, before);
  std::vector<PackedBody> after;
  std::vector<std::vector<BodyRecord>> bodies(neighbours.size());
  std::vector<std::vector<Vec3>> states(neighbours.size());
  for (std::size_t b = 0; b < before.size(); ++b) {
    const auto n = std::ranges::lower_bound(neighbours, destinations[b]) - neighbours.begin();
    if (destinations[b] == ranks.rank()) {
      after.push_back(before[b]);
    } else {
      append_body(before[b], bodies[n], states[n]);
    }
  }

  bodies = exchange_lists(ranks, neighbours, bodies);
  states = exchange_lists(ranks, neighbours, states);
  std::vector<std::vector<int>> prototypes(neighbours.size());
  for (std::size_t n = 0; n < neighbours.size(); ++n) {
    list_bodies(bodies[n], states[n], after);
    for (const BodyRecord& body : bodies[n]) prototypes[n].push_back(body.identity.prototype);
  }
  fetch_meshes(library, ranks, neighbours, prototypes);

  std::ranges::sort(after, {}, [](const PackedBody& body) { return body.record->identity.id; });
  BodyRecords held;
  held.bodies.reserve(after.size());
  for (const PackedBody& body : after) append_body(body, held.bodies, held.states);
  return held;
}

BodyRecords share_out_bodies(BodyRecords records, std::span<const double> costs,
                             const ParallelSettings& settings, PrototypeLibrary& library,
                             const Communicator& ranks) {
  std::vector<WeightedPoint> points(costs.size());
  for (std::size_t b = 0; b < costs.size(); ++b) {
    const BodyRecord& body = records.bodies[b];
    points[b] = {body.identity.id, body.motion.centre, costs[b], ranks.rank()};
  }
  const std::vector<int> owners = partition(points, geometric_method(settings), ranks);
  for (std::size_t b = 0; b < owners.size(); ++b)
    records.bodies[b].identity.contact_rank = owners[b];
  return send_bodies(records, owners, library, ranks);
}

}  // namespace cairn
