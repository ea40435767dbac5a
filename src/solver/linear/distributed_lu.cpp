#include "solver/linear/distributed_lu.hpp"

#include <Amesos2_KLU2.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Export.hpp>
#include <algorithm>
#include <stdexcept>

#include "core/trilinos.hpp"

namespace cairn {
namespace {

using Graph = CrsMatrix::crs_graph_type;

Teuchos::RCP<const Map> map_of(std::span<const long long> ids, const Map& whole) {
  std::vector<long long> entries;
  for (const long long id : ids) entries.insert(entries.end(), {3 * id, 3 * id + 1, 3 * id + 2});
  const auto computed = Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid();
  return Teuchos::rcp(new Map(computed, Teuchos::arrayViewFromVector(entries), 0, whole.getComm()));
}

Teuchos::RCP<const Graph> graph_of(const BlockMatrix& pattern, const Teuchos::RCP<const Map>& used,
                                   const Teuchos::RCP<const Map>& whole) {
  const Graph::local_graph_device_type::row_map_type::non_const_type starts("starts",
                                                                            3 * pattern.rows() + 1);
  const Graph::local_graph_device_type::entries_type::non_const_type columns(
      "columns", 9 * pattern.columns.size());
  std::size_t next = 0;
  for (int row = 0; row < 3 * pattern.rows(); ++row) {
    for (const int column : pattern.columns_of(row / 3)) {
      for (int j = 0; j < 3; ++j) columns(next++) = 3 * column + j;
    }
    starts(row + 1) = next;
  }
  const auto graph = Teuchos::rcp(new Graph(used, used, starts, columns));
  graph->expertStaticFillComplete(whole, whole);
  return graph;
}

}  // namespace

/// Amesos2 would gather the matrix and each vector by itself, but version 13.2 can hang in that.
struct DistributedLu::State {
  State(const BlockMatrix& blocks, std::span<const long long> ids, long long size,
        const Communicator& all_ranks)
      : ranks(all_ranks),
        pattern(blocks),
        rhs(ranks.rank() == 0 ? 3 * size : 0),
        solution(rhs.size()),
        whole(distributed_map(rhs.size(), ranks)),
        used(map_of(ids, *whole)),
        to_first(used, whole),
        part(graph_of(pattern, used, whole)),
        sum(Tpetra::exportAndFillCompleteCrsGraph(part.getCrsGraph(), to_first, whole, whole)) {}

  /// On the first rank.
  [[nodiscard]] bool factorise() {
    if (factors.is_null()) {
      const auto matrix =
          Teuchos::rcp(new CrsMatrix(sum.getLocalMatrixDevice(), local, local, local, local));
      factors = Teuchos::rcp(
          new Amesos2::KLU2<CrsMatrix, MultiVector>(matrix, Teuchos::null, Teuchos::null));
      factors->symbolicFactorization();
    }
    try {
      factors->numericFactorization();
    } catch (const std::runtime_error&) {
      return false;
    }
    return true;
  }

  Communicator ranks;
  const BlockMatrix& pattern;
  std::vector<double> rhs;
  std::vector<double> solution;
  Teuchos::RCP<const Map> whole;  ///< all on the first rank
  Teuchos::RCP<const Map> local = local_map(rhs.size());
  Teuchos::RCP<const Map> used;
  Tpetra::Export<int, long long, TpetraNode> to_first;
  CrsMatrix part;
  CrsMatrix sum;
  Teuchos::RCP<Amesos2::KLU2<CrsMatrix, MultiVector>> factors;
};

DistributedLu::DistributedLu(const BlockMatrix& pattern, std::span<const long long> ids,
                             long long size, const Communicator& ranks)
    : state_(std::make_unique<State>(pattern, ids, size, ranks)) {}

DistributedLu::~DistributedLu() = default;

bool DistributedLu::factorise(std::span<const PaddedBlock> blocks) {
  State& state = *state_;
  {
    const auto values = state.part.getLocalMatrixHost().values;
    const std::vector<int>& starts = state.pattern.row_starts;
    std::size_t next = 0;
    for (int row = 0; row < 3 * state.pattern.rows(); ++row) {
      for (int k = starts[row / 3]; k < starts[row / 3 + 1]; ++k) {
        for (const PaddedVector& column : blocks[k].columns) values(next++) = column[row % 3];
      }
    }
  }
  state.sum.resumeFill();
  state.sum.setAllToScalar(0);
  state.sum.doExport(state.part, state.to_first, Tpetra::ADD);
  state.sum.fillComplete(state.whole, state.whole);
  return !state.ranks.any(!state.rhs.empty() && !state.factorise());
}

void DistributedLu::solve(std::span<Vec3> vector) {
  State& state = *state_;
  const auto part = as_vectors(state.used, flat(vector));
  std::ranges::fill(state.rhs, 0.0);
  as_vectors(state.whole, std::span(state.rhs))->doExport(*part, state.to_first, Tpetra::ADD);
  if (!state.rhs.empty()) {
    state.factors->solve(as_vectors(state.local, std::span(state.solution)).get(),
                         as_vectors(state.local, std::span(state.rhs)).get());
  }
  part->doImport(*as_vectors(state.whole, std::span(state.solution)), state.to_first,
                 Tpetra::INSERT);
}

}  // namespace cairn
