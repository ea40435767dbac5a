#include "linear/v_cycle.hpp"

#include <Amesos2.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <Teuchos_CommHelpers.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <optional>
#include <stdexcept>
#include <utility>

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

/// The factors of the last level, on the first rank. Amesos2 would gather the matrix itself, but
/// version 13.2 then mixes up the rows of MueLu's maps.
class GatheredFactors {
 public:
  explicit GatheredFactors(Teuchos::RCP<const CrsMatrix> matrix)
      : matrix_(std::move(matrix)),
        to_first_(matrix_->getRowMap(), on_first_rank(*matrix_->getRowMap())),
        rhs_(own_size(*to_first_.getTargetMap())),
        solution_(rhs_.size()),
        local_(local_map(rhs_.size())) {}

  /// Whether the matrix is regular. Collective.
  [[nodiscard]] bool compute() {
    const auto whole = to_first_.getTargetMap();
    const auto sum = Tpetra::importAndFillCompleteCrsMatrix(matrix_, to_first_, whole, whole);
    int failures = 0;
    try {
      if (!rhs_.empty()) {
        factors_ = Amesos2::create<CrsMatrix, MultiVector>(
            "KLU2", Teuchos::rcp(new CrsMatrix(sum->getLocalMatrixDevice(), local_, local_, local_,
                                               local_)));
        factors_->symbolicFactorization().numericFactorization();
      }
    } catch (const std::runtime_error&) {
      failures = 1;
    }
    Teuchos::broadcast(*whole->getComm(), 0, &failures);
    return failures == 0;
  }

  void solve(const MultiVector& b, MultiVector& x) {
    const auto whole = to_first_.getTargetMap();
    as_vectors(whole, std::span(rhs_))->doImport(b, to_first_, Tpetra::INSERT);
    if (!rhs_.empty())
      factors_->solve(as_vectors(local_, std::span(solution_)).get(),
                      as_vectors(local_, std::span(rhs_)).get());
    x.doExport(*as_vectors(whole, std::span(solution_)), to_first_, Tpetra::INSERT);
  }

 private:
  static Teuchos::RCP<const Map> on_first_rank(const Map& map) {
    const auto& ranks = *map.getComm();
    const auto own = static_cast<long long>(own_size(map));
    long long end = 0;
    Teuchos::scan(ranks, Teuchos::REDUCE_SUM, own, Teuchos::outArg(end));
    std::vector<long long> parts(map.getGlobalNumElements());
    for (int i = 0; i < own; ++i) parts[end - own + i] = map.getGlobalElement(i);
    std::vector<long long> ids(parts.size());
    Teuchos::reduceAll(ranks, Teuchos::REDUCE_SUM, static_cast<int>(ids.size()), parts.data(),
                       ids.data());
    ids.resize(ranks.getRank() == 0 ? ids.size() : 0);
    return Teuchos::rcp(new Map(parts.size(), Teuchos::arrayViewFromVector(ids), 0, map.getComm()));
  }

  Teuchos::RCP<const CrsMatrix> matrix_;
  Tpetra::Import<int, long long, TpetraNode> to_first_;
  std::vector<double> rhs_;
  std::vector<double> solution_;
  Teuchos::RCP<const Map> local_;
  Teuchos::RCP<Amesos2::Solver<CrsMatrix, MultiVector>> factors_;
};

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
  // NOLINTNEXTLINE(misc-no-recursion): once for each level
  void correct(std::size_t level, const MultiVector& residual, MultiVector& x) {
    auto& [prolongator, rhs, solution] = transfers[level];
    prolongator->apply(residual, rhs, Teuchos::TRANS);
    if (level == middles.size()) {
      coarsest->solve(rhs, solution);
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
  std::unique_ptr<GatheredFactors> coarsest;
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
  parts_->coarsest = std::make_unique<GatheredFactors>(levels.back().matrix);
}

VCycle::~VCycle() = default;

bool VCycle::compute() {
  if (parts_->finest) parts_->finest->invert_diagonal();
  for (const Parts::Middle& level : parts_->middles) {
    level.down->compute();
    level.up->compute();
  }
  return parts_->coarsest->compute();
}

void VCycle::apply(std::span<const Vec3> b, std::span<Vec3> x) const {
  const auto solution = as_vectors(parts_->map, flat(x));
  std::optional<NodalRows>& finest = parts_->finest;
  if (!finest) return parts_->coarsest->solve(*as_vectors(parts_->map, flat_view(b)), *solution);
  finest->sweep_forward(b, x, parts_->finest_residual);
  parts_->correct(0, *as_vectors(parts_->map, flat(parts_->finest_residual)), *solution);
  finest->sweep_backward(b, x);
}

}  // namespace cairn
