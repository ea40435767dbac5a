#pragma once

#include <Teuchos_RCP.hpp>
#include <cstddef>
#include <span>

#include "core/communicator.hpp"

// Tpetra's own forward declarations include all of Kokkos, which takes seconds to compile.
// NOLINTBEGIN(readability-identifier-naming)
namespace Kokkos {
class Serial;
class HostSpace;
namespace Compat {
template <class ExecutionSpace, class MemorySpace>
class KokkosDeviceWrapperNode;
}  // namespace Compat
}  // namespace Kokkos
namespace Tpetra {
template <class LocalOrdinal, class GlobalOrdinal, class Node>
class Map;
template <class Scalar, class LocalOrdinal, class GlobalOrdinal, class Node>
class MultiVector;
template <class Scalar, class LocalOrdinal, class GlobalOrdinal, class Node>
class CrsMatrix;
template <class Scalar, class LocalOrdinal, class GlobalOrdinal, class Node>
class Operator;
}  // namespace Tpetra
// NOLINTEND(readability-identifier-naming)

namespace cairn {

using TpetraNode = Kokkos::Compat::KokkosDeviceWrapperNode<Kokkos::Serial, Kokkos::HostSpace>;
using Map = Tpetra::Map<int, long long, TpetraNode>;
using MultiVector = Tpetra::MultiVector<double, int, long long, TpetraNode>;
using Operator = Tpetra::Operator<double, int, long long, TpetraNode>;
using CrsMatrix = Tpetra::CrsMatrix<double, int, long long, TpetraNode>;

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
