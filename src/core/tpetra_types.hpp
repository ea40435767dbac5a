#pragma once

#include <TpetraCore_config.h>
#include <Trilinos_version.h>

// Tpetra's own forward declarations include all of Kokkos, which takes seconds to compile.
// NOLINTBEGIN(readability-identifier-naming)
namespace Kokkos {
class HostSpace;
class OpenMP;
class Serial;
}  // namespace Kokkos

#if TRILINOS_MAJOR_MINOR_VERSION < 140200
#define CAIRN_NODE_NAMESPACE Kokkos::Compat
#else
#define CAIRN_NODE_NAMESPACE Tpetra::KokkosCompat
#endif
namespace CAIRN_NODE_NAMESPACE {  // NOLINT(modernize-concat-nested-namespaces): it is one
template <class ExecutionSpace, class MemorySpace>
class KokkosDeviceWrapperNode;
}  // namespace CAIRN_NODE_NAMESPACE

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

// Tpetra's default node where it has no GPU. Cairn's vectors view the host's memory.
#ifdef HAVE_TPETRA_INST_OPENMP
using TpetraNode = CAIRN_NODE_NAMESPACE::KokkosDeviceWrapperNode<Kokkos::OpenMP, Kokkos::HostSpace>;
#else
using TpetraNode = CAIRN_NODE_NAMESPACE::KokkosDeviceWrapperNode<Kokkos::Serial, Kokkos::HostSpace>;
#endif
using Map = Tpetra::Map<int, long long, TpetraNode>;
using MultiVector = Tpetra::MultiVector<double, int, long long, TpetraNode>;
using Operator = Tpetra::Operator<double, int, long long, TpetraNode>;
using CrsMatrix = Tpetra::CrsMatrix<double, int, long long, TpetraNode>;

}  // namespace cairn
