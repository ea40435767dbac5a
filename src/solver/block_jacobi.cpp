#include "solver/block_jacobi.hpp"

#include <Ifpack2_Relaxation.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_CrsGraph.hpp>
#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/trilinos.hpp"

namespace cairn {
namespace {

using BlockMatrix = Tpetra::BlockCrsMatrix<double>;

Teuchos::RCP<BlockMatrix> block_diagonal_matrix(int blocks) {
  const auto map = local_map(blocks);
  Tpetra::CrsGraph<> graph(map, map, 1);
  for (int row = 0; row < blocks; ++row) graph.insertLocalIndices(row, 1, &row);
  graph.fillComplete();
  return Teuchos::rcp(new BlockMatrix(graph, 3));
}

}  // namespace

struct BlockJacobi::Workspace {
  explicit Workspace(int capacity)
      : matrix(block_diagonal_matrix(capacity)),
        relaxation(matrix),
        rhs(capacity),
        solution(capacity),
        rhs_view(as_vectors(matrix->getRangeMap(), flat(rhs))),
        solution_view(as_vectors(matrix->getDomainMap(), flat(solution))) {
    Teuchos::ParameterList parameters;
    parameters.set("relaxation: type", "Jacobi");
    relaxation.setParameters(parameters);
    relaxation.initialize();
  }

  Teuchos::RCP<BlockMatrix> matrix;
  Ifpack2::Relaxation<Tpetra::RowMatrix<double>> relaxation;
  std::vector<Vec3> rhs;
  std::vector<Vec3> solution;
  Teuchos::RCP<MultiVector> rhs_view;
  Teuchos::RCP<MultiVector> solution_view;
};

BlockJacobi::BlockJacobi() = default;
BlockJacobi::~BlockJacobi() = default;

bool BlockJacobi::compute(std::span<const Mat3> blocks) {
  const std::size_t roomy = blocks.size() + blocks.size() / 8 + 8;
  const std::size_t capacity = workspace_ ? workspace_->rhs.size() : 0;
  if (!workspace_ || blocks.size() > capacity || capacity > roomy + roomy / 4) {
    workspace_ = std::make_unique<Workspace>(static_cast<int>(roomy));
  }
  {
    const auto values = workspace_->matrix->getValuesHostNonConst();  // each block by rows
    const std::span target(reinterpret_cast<Mat3*>(values.data()), workspace_->rhs.size());
    std::fill(std::ranges::copy(blocks, target.begin()).out, target.end(), Mat3::identity());
  }
  try {
    workspace_->relaxation.compute();
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

void BlockJacobi::apply(std::span<const Vec3> rhs, std::span<Vec3> solution) const {
  std::ranges::copy(rhs, workspace_->rhs.begin());
  workspace_->relaxation.apply(*workspace_->rhs_view, *workspace_->solution_view);
  std::copy_n(workspace_->solution.begin(), solution.size(), solution.begin());
}

}  // namespace cairn
