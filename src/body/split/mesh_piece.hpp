#pragma once

#include <span>
#include <vector>

#include "body/loads/body_load.hpp"
#include "parallel/rank_runs.hpp"
#include "parallel/settings.hpp"

namespace cairn {

/// One rank's elements of a mesh, on the nodes that they use. A node on a cut is in several pieces,
/// and belongs to the lowest of their ranks. A piece has its own nodes first, and may be empty.
struct MeshPiece {
  Communicator ranks;
  Mesh mesh{};
  /// On sets of that mesh, such that the pieces' forces add up to the whole's.
  std::vector<BodyLoad> loads{};

  // Their indices in the whole mesh:
  std::vector<int> node_numbers{};
  std::vector<int> element_numbers{};

  RankRuns nodes{};                    ///< numbers them by their owners
  std::vector<long long> rows{};       ///< in that numbering, for each node of the piece
  std::vector<long long> skin_rows{};  ///< and for each of the whole mesh's first nodes
};

/// Shares out the elements with Zoltan2. Every rank passes the same arguments. Collective.
[[nodiscard]] MeshPiece cut_mesh(const Mesh& whole, int skin_nodes, std::span<const BodyLoad> loads,
                                 Partitioner method, const Communicator& ranks);

}  // namespace cairn
