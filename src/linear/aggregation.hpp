#pragma once

#include <Teuchos_RCP.hpp>
#include <vector>

#include "core/tpetra_types.hpp"

namespace cairn {

/// One level of a multigrid hierarchy, which lists them from fine to coarse.
struct GridLevel {
  Teuchos::RCP<const CrsMatrix> matrix{};
  Teuchos::RCP<const CrsMatrix> prolongator{};  ///< P, from the next level; null on the last
};

/// MueLu's smoothed aggregation, for a matrix with three unknowns at each node. Each coarser matrix
/// is Pᵀ A P. `modes` are the six rigid motions. Collective.
///
/// MueLu includes a header of Teuchos that is not valid C++20, so this file is C++17.
[[nodiscard]] std::vector<GridLevel> aggregate(const Teuchos::RCP<const CrsMatrix>& matrix,
                                               const Teuchos::RCP<MultiVector>& modes);

}  // namespace cairn
