#include "solver/jacobi.hpp"

#include <Ifpack2_Relaxation.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <vector>

#include "core/trilinos.hpp"

namespace cairn {
namespace {

Teuchos::RCP<CrsMatrix> diagonal_matrix(int rows) {
  const auto map = local_map(rows);
  const auto graph = Teuchos::rcp(new CrsMatrix::crs_graph_type(map, map, 1));
  for (int row = 0; row < rows; ++row) graph->insertLocalIndices(row, 1, &row);
  graph->fillComplete();
  auto matrix = Teuchos::rcp(new CrsMatrix(graph));
  matrix->fillComplete();
  return matrix;
}

}  // namespace

struct Jacobi::Workspace {
  explicit Workspace(int contacts)
      : matrix(diagonal_matrix(3 * contacts)),
        relaxation(matrix),
        rhs(contacts),
        solution(contacts),
        rhs_view(as_vectors(matrix->getRangeMap(), flat(rhs))),
        solution_view(as_vectors(matrix->getDomainMap(), flat(solution))) {
    Teuchos::ParameterList parameters;
    parameters.set("relaxation: type", "Jacobi");
    relaxation.setParameters(parameters);
    relaxation.initialize();
  }

  Teuchos::RCP<CrsMatrix> matrix;
  Ifpack2::Relaxation<Tpetra::RowMatrix<double>> relaxation;
  std::vector<Vec3> rhs;
  std::vector<Vec3> solution;
  Teuchos::RCP<MultiVector> rhs_view;
  Teuchos::RCP<MultiVector> solution_view;
};

Jacobi::Jacobi() = default;
Jacobi::~Jacobi() = default;

void Jacobi::compute(std::span<const Vec3> diagonal) {
  const std::size_t roomy = diagonal.size() + diagonal.size() / 8 + 8;
  const std::size_t capacity = workspace_ ? workspace_->rhs.size() : 0;
  if (!workspace_ || diagonal.size() > capacity || capacity > roomy + roomy / 4) {
    workspace_ = std::make_unique<Workspace>(static_cast<int>(roomy));
  }
  {
    const auto values = workspace_->matrix->getLocalMatrixHost().values;
    std::fill(std::ranges::copy(flat_view(diagonal), values.data()).out,
              values.data() + values.size(), 1.0);
  }
  workspace_->relaxation.compute();
}

std::span<const Vec3> Jacobi::apply(std::span<const Vec3> rhs) const {
  std::ranges::copy(rhs, workspace_->rhs.begin());
  workspace_->relaxation.apply(*workspace_->rhs_view, *workspace_->solution_view);
  return std::span(workspace_->solution).first(rhs.size());
}

}  // namespace cairn
