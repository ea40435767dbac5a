#include "core/trilinos.hpp"

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Map.hpp>
#include <Tpetra_MultiVector.hpp>

namespace cairn {
namespace {

Teuchos::RCP<const Map> contiguous_map(std::size_t local_size, MPI_Comm ranks) {
  // With a tag given, Teuchos does not broadcast one.
  constexpr int tag = 26000;
  const auto comm = Teuchos::rcp(new Teuchos::MpiComm<int>(Teuchos::opaqueWrapper(ranks), tag));
  const auto computed = Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid();
  return Teuchos::rcp(new Map(computed, local_size, 0, comm));
}

}  // namespace

Teuchos::RCP<const Map> distributed_map(std::size_t local_size, const Communicator& ranks) {
  return contiguous_map(local_size, ranks.handle());
}

Teuchos::RCP<const Map> local_map(std::size_t size) { return contiguous_map(size, MPI_COMM_SELF); }

Teuchos::RCP<const Map> listed_map(std::span<const long long> ids, const Map& like) {
  const auto computed = Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid();
  return Teuchos::rcp(
      new Map(computed, ids.data(), static_cast<int>(ids.size()), 0, like.getComm()));
}

int own_size(const Map& map) { return map.getMaxLocalIndex() + 1; }

Teuchos::RCP<MultiVector> as_vectors(const Teuchos::RCP<const Map>& map, std::span<double> values,
                                     int columns) {
  const std::size_t rows = own_size(*map);
  const MultiVector::dual_view_type::t_dev view(values.data(), rows,
                                                rows > 0 ? values.size() / rows : columns);
  return Teuchos::rcp(new MultiVector(map, MultiVector::dual_view_type(view, view)));
}

Teuchos::RCP<const MultiVector> as_vectors(const Teuchos::RCP<const Map>& map,
                                           std::span<const double> values) {
  // Tpetra has no vector of constants, but the result is constant.
  return as_vectors(map, std::span(const_cast<double*>(values.data()), values.size()));
}

}  // namespace cairn
