#include "linear/block_overlap.hpp"

#include <Tpetra_Import.hpp>
#include <Tpetra_MultiVector.hpp>
#include <algorithm>
#include <vector>

#include "core/trilinos.hpp"

namespace cairn {

struct BlockOverlap::Plan {
  Tpetra::Import<int, long long, TpetraNode> import;
};

BlockOverlap::BlockOverlap(std::span<const long long> ids, int owned, const Communicator& ranks) {
  std::vector<long long> unknowns;
  unknowns.reserve(3 * ids.size());
  for (const long long id : ids) unknowns.insert(unknowns.end(), {3 * id, 3 * id + 1, 3 * id + 2});
  const auto owners = distributed_map(3 * owned, ranks);
  plan_ = std::make_unique<Plan>(Plan{{owners, listed_map(unknowns, *owners)}});
}

BlockOverlap::~BlockOverlap() = default;

void BlockOverlap::spread(std::span<const Vec3> owned, std::span<Vec3> used) const {
  const auto& import = plan_->import;
  as_vectors(import.getTargetMap(), flat(used))
      ->doImport(*as_vectors(import.getSourceMap(), flat_view(owned)), import, Tpetra::INSERT);
}

void BlockOverlap::collect(std::span<const Vec3> used, std::span<Vec3> owned) const {
  const auto& import = plan_->import;
  std::ranges::fill(owned, Vec3{});
  as_vectors(import.getSourceMap(), flat(owned))
      ->doExport(*as_vectors(import.getTargetMap(), flat_view(used)), import, Tpetra::ADD);
}

}  // namespace cairn
