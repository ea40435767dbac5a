#include "linear/v_cycle.hpp"

#include <Amesos2.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <optional>
#include <stdexcept>

#include "core/trilinos.hpp"
#include "linear/nodal_rows.hpp"

namespace cairn {
namespace {

using Smoother = Ifpack2::Relaxation<Tpetra::RowMatrix<double, int, long long, TpetraNode>>;

Teuchos::RCP<Smoother> smoother_of(const Teuchos::RCP<const CrsMatrix>& matrix, bool is_first) {
  Teuchos::ParameterList list;
  list.set("relaxation: type", "Gauss-Seidel");
  list.set("relaxation: zero starting solution", is_first);
  list.set("relaxation: backward mode", !is_first);
  // The ranks sweep at the same time, so a row that others act on takes a shorter step.
  list.set("relaxation: use l1", matrix->getComm()->getSize() > 1);
  auto smoother = Teuchos::rcp(new Smoother(matrix));
  smoother->setParameters(list);
  smoother->initialize();
  return smoother;
}

}  // namespace

struct VCycle::Parts {
  /// Between one level and the next.
  struct Transfer {
    Teuchos::RCP<const CrsMatrix> prolongator;
    MultiVector rhs;
    MultiVector solution;
  };

  /// A level between the first and the last.
  struct Middle {
    Teuchos::RCP<const CrsMatrix> matrix;
    Teuchos::RCP<Smoother> down;
    Teuchos::RCP<Smoother> up;
    MultiVector residual;
  };

  /// Adds to x what the levels below `level` make of its residual.
  void correct(std::size_t level, const MultiVector& residual, MultiVector& x) {
    auto& [prolongator, rhs, solution] = transfers[level];
    prolongator->apply(residual, rhs, Teuchos::TRANS);
    if (level == middles.size()) {
      coarsest->solve(&solution, &rhs);
    } else {
      Middle& next = middles[level];
      next.down->apply(rhs, solution);
      next.matrix->apply(solution, next.residual);
      next.residual.update(1, rhs, -1);
      correct(level + 1, next.residual, solution);
      next.up->apply(rhs, solution);
    }
    prolongator->apply(solution, x, Teuchos::NO_TRANS, 1, 1);
  }

  Teuchos::RCP<const Map> map;
  std::optional<NodalRows> finest;  ///< unless it is the last too
  std::vector<Vec3> finest_residual;
  std::vector<Transfer> transfers;
  std::vector<Middle> middles;
  Teuchos::RCP<Amesos2::Solver<CrsMatrix, MultiVector>> coarsest;
};

VCycle::VCycle(const std::vector<GridLevel>& levels) : parts_(std::make_unique<Parts>()) {
  parts_->map = levels.front().matrix->getRangeMap();
  if (levels.size() > 1) parts_->finest.emplace(levels.front().matrix);
  parts_->finest_residual.resize(own_size(*parts_->map) / 3);
  for (std::size_t l = 1; l < levels.size(); ++l) {
    const auto& matrix = levels[l].matrix;
    const auto map = matrix->getRangeMap();
    parts_->transfers.push_back(
        {levels[l - 1].prolongator, MultiVector(map, 1), MultiVector(map, 1)});
    if (l + 1 == levels.size()) break;
    parts_->middles.push_back(
        {matrix, smoother_of(matrix, true), smoother_of(matrix, false), MultiVector(map, 1)});
  }
  parts_->coarsest = Amesos2::create<CrsMatrix, MultiVector>("KLU2", levels.back().matrix);
  parts_->coarsest->symbolicFactorization();
}

VCycle::~VCycle() = default;

bool VCycle::compute() {
  if (parts_->finest) parts_->finest->invert_diagonal();
  for (const Parts::Middle& level : parts_->middles) {
    level.down->compute();
    level.up->compute();
  }
  try {
    parts_->coarsest->numericFactorization();
  } catch (const std::runtime_error&) {
    return false;  // Amesos2 tells all ranks
  }
  return true;
}

void VCycle::apply(std::span<const Vec3> b, std::span<Vec3> x) const {
  const auto solution = as_vectors(parts_->map, flat(x));
  std::optional<NodalRows>& finest = parts_->finest;
  if (!finest)
    return parts_->coarsest->solve(solution.get(), as_vectors(parts_->map, flat_view(b)).get());
  finest->sweep_forward(b, x, parts_->finest_residual);
  parts_->correct(0, *as_vectors(parts_->map, flat(parts_->finest_residual)), *solution);
  finest->sweep_backward(b, x);
}

}  // namespace cairn
