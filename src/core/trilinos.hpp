#pragma once

#include <Teuchos_RCP.hpp>
#include <cstddef>
#include <span>

#include "core/communicator.hpp"
#include "core/tpetra_types.hpp"

namespace cairn {

/// A map that numbers the ranks' `local_size` entries one rank after the other. Collective.
[[nodiscard]] Teuchos::RCP<const Map> distributed_map(std::size_t local_size,
                                                      const Communicator& ranks);

/// A map that no other rank shares.
[[nodiscard]] Teuchos::RCP<const Map> local_map(std::size_t size);

/// A map of these ids, on the same ranks as `like`. Collective.
[[nodiscard]] Teuchos::RCP<const Map> listed_map(std::span<const long long> ids, const Map& like);

/// This rank's count of entries.
[[nodiscard]] int own_size(const Map& map);

/// Tpetra vectors that view `values`, one column after the other. A rank without rows has
/// `columns` of them.
[[nodiscard]] Teuchos::RCP<MultiVector> as_vectors(const Teuchos::RCP<const Map>& map,
                                                   std::span<double> values, int columns = 1);
[[nodiscard]] Teuchos::RCP<const MultiVector> as_vectors(const Teuchos::RCP<const Map>& map,
                                                         std::span<const double> values);

}  // namespace cairn
