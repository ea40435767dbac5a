#include "dynamics/state/restore_split.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/error.hpp"
#include "dynamics/state/tables.hpp"
#include "setup/splitting.hpp"

namespace cairn {
namespace {

using Shares = std::map<long long, SplitShare>;

/// Picks this rank's nodes or points out of the saved pieces. On as many ranks they are all in its
/// own.
template <class Row>
void read_own_rows(const StateReader& reader, const StateTable<Row>& table,
                   const Communicator& ranks, std::vector<Row> SplitShare::*kind, Shares& wanted) {
  constexpr long long rows_at_once = 1 << 16;
  std::map<long long, std::unordered_map<int, Row*>> places;
  std::size_t missing = 0;
  for (auto& [id, share] : wanted) {
    for (Row& row : share.*kind) places[id][row.number] = &row;
    missing += (share.*kind).size();
  }
  for (int turn = 0; turn < reader.pieces() && missing > 0; ++turn) {
    const auto piece = static_cast<int>(
        (1LL * ranks.rank() * reader.pieces() / ranks.size() + turn) % reader.pieces());
    const long long rows = table.rows(reader, piece);
    for (long long first = 0; first < rows; first += rows_at_once) {
      std::vector<Row> saved;
      table.read(reader, piece, first, std::min(rows, first + rows_at_once), saved);
      for (const Row& row : saved) {
        const auto place = places[row.body].extract(row.number);
        if (place.empty()) continue;
        *place.mapped() = row;
        --missing;
      }
    }
  }
  if (missing > 0) throw RunError("the saved state of a body does not fit its mesh.");
}

}  // namespace

std::vector<long long> saved_split_bodies(const StateReader& reader, const Model& model,
                                          const RunState& state) {
  std::vector<long long> ids;
  state.scene.ranks.agree_on_failure([&] {
    const long long count = first_ids(model, state.population.templates()).back();
    for (const SplitRecord& record : StateTables().split_bodies.read_all(reader, 0)) {
      if (!model.solver.takes_split_bodies()) {
        throw InputError("Solver", "the saved run has split bodies, which this solver cannot take",
                         "Use PQN in its Adaptive form, with a Space that is not Contacts");
      }
      if (record.id < 0 || record.id >= count ||
          !may_split(model, model.groups[state.scene.ownership.group_of(record.id)]))
        throw RunError("the saved state is not one of this model.");
      ids.push_back(record.id);
    }
  });
  return ids;
}

void restore_split_bodies(const StateReader& reader, Scene& scene) {
  SplitBodies& bodies = scene.bodies.split_bodies();
  if (bodies.empty()) return;
  Shares shares;
  for (const auto& [id, body] : bodies) shares[id] = body.share();
  std::vector<SplitRecord> records;
  scene.ranks.agree_on_failure([&] {
    const StateTables tables;
    records = tables.split_bodies.read_all(reader, 0);
    read_own_rows(reader, tables.split_nodes, scene.ranks, &SplitShare::nodes, shares);
    read_own_rows(reader, tables.split_points, scene.ranks, &SplitShare::points, shares);
  });
  for (const SplitRecord& record : records) bodies.at(record.id).restore(record, shares[record.id]);
}

}  // namespace cairn
