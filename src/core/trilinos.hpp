#pragma once

#include <Teuchos_RCP.hpp>
#include <Tpetra_CrsMatrix_fwd.hpp>
#include <Tpetra_Map_fwd.hpp>
#include <Tpetra_MultiVector_fwd.hpp>
#include <Tpetra_Operator_fwd.hpp>
#include <cstddef>
#include <span>

#include "core/communicator.hpp"

namespace cairn {

// Only declared here, because Tpetra's full headers take seconds to compile.
using Map = Tpetra::Map<>;
using MultiVector = Tpetra::MultiVector<double>;
using CrsMatrix = Tpetra::CrsMatrix<double>;
using Operator = Tpetra::Operator<double>;

/// A map that numbers the ranks' `local_size` entries one rank after the other. Collective.
[[nodiscard]] Teuchos::RCP<const Map> distributed_map(std::size_t local_size,
                                                      const Communicator& ranks);

/// A map that no other rank shares.
[[nodiscard]] Teuchos::RCP<const Map> local_map(std::size_t size);

/// Tpetra vectors that view `values`, one column after the other.
[[nodiscard]] Teuchos::RCP<MultiVector> as_vectors(const Teuchos::RCP<const Map>& map,
                                                   std::span<double> values);
[[nodiscard]] Teuchos::RCP<const MultiVector> as_vectors(const Teuchos::RCP<const Map>& map,
                                                         std::span<const double> values);

}  // namespace cairn
