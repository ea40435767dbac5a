#include "linear/gmres.hpp"

// Belos uses this header without including it.
#include <Teuchos_SerialDenseMatrix.hpp>

#include <BelosBlockGmresIter.hpp>
#include <BelosLinearProblem.hpp>
#include <BelosOutputManager.hpp>
#include <BelosStatusTest.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "linear/gram_schmidt.hpp"
#include "linear/krylov_vectors.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are Belos's
template <>
class Belos::OperatorTraits<double, cairn::KrylovVectors, cairn::Gmres::Product> {
 public:
  static void Apply(const cairn::Gmres::Product& product, const cairn::KrylovVectors& x,
                    cairn::KrylovVectors& y, ETrans /*mode*/ = NOTRANS) {
    for (int j = 0; j < x.count(); ++j) product(x[j], y[j]);
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cairn {
namespace belos_parts {

using Iteration = Belos::BlockGmresIter<double, KrylovVectors, Gmres::Product>;

/// The iteration uses its problem only for products. Belos's own would also want setting up for
/// each right-hand side, at the cost of one more.
struct LinearProblem final : Belos::LinearProblem<double, KrylovVectors, Gmres::Product> {
  using Belos::LinearProblem<double, KrylovVectors, Gmres::Product>::LinearProblem;

  void apply(const KrylovVectors& x, KrylovVectors& y) const override { (*A_)(x[0], y[0]); }
};

/// Stops at a residual, which GMRES knows without a product, or at a count of iterations.
struct Stop final : Belos::StatusTest<double, KrylovVectors, Gmres::Product> {
  double wanted_residual = 0;
  int max_iterations = 0;
  std::vector<double> residual{0};
  Belos::StatusType status = Belos::Undefined;

  [[nodiscard]] bool wants_more() const { return residual[0] > wanted_residual; }

  Belos::StatusType checkStatus(
      Belos::Iteration<double, KrylovVectors, Gmres::Product>* iteration) override {
    iteration->getNativeResiduals(&residual);
    const bool go_on = wants_more() && iteration->getNumIters() < max_iterations;
    status = go_on ? Belos::Failed : Belos::Passed;
    return status;
  }
  [[nodiscard]] Belos::StatusType getStatus() const override { return status; }
  void reset() override { status = Belos::Undefined; }
  void print(std::ostream& stream, int /*indent*/) const override {
    stream << "residual " << residual[0] << ", wanted " << wanted_residual << '\n';
  }
};

}  // namespace belos_parts

struct Gmres::Workspace {
  using Iteration = belos_parts::Iteration;
  using LinearProblem = belos_parts::LinearProblem;

  KrylovSpace space;
  int longest = 0;
  Product product{};
  belos_parts::Stop stop{};
  GramSchmidt<Product> orthogonaliser{};
  Teuchos::RCP<KrylovVectors> start{};
  Teuchos::RCP<Teuchos::SerialDenseMatrix<int, double>> start_norm =
      Teuchos::rcp(new Teuchos::SerialDenseMatrix<int, double>(1, 1));
  Teuchos::RCP<Iteration> iteration{};

  /// Builds Belos's objects anew if the vectors have outgrown them. It does not communicate.
  void reserve(std::size_t length) {
    space.length = length;
    if (!iteration.is_null() && length <= space.capacity) return;
    // Belos wants vectors longer than the basis is wide. Whole cache lines keep columns aligned.
    space.capacity = (std::max<std::size_t>(length + length / 2, longest) / 8 + 1) * 8;
    start = Teuchos::rcp(new KrylovVectors(space, 1));
    const auto problem =
        Teuchos::rcp(new LinearProblem(Teuchos::rcpFromRef(product), start, start));
    Teuchos::ParameterList parameters;
    parameters.set("Num Blocks", longest);
    iteration = Teuchos::rcp(
        new Iteration(problem, Teuchos::rcp(new Belos::OutputManager<double>()),
                      Teuchos::rcpFromRef(stop), Teuchos::rcpFromRef(orthogonaliser), parameters));
  }

  /// Scales the residual in `start` to length 1, and returns the length that it had.
  double normalise_start() const {
    orthogonaliser.normalize(*start, start_norm);
    return (*start_norm)(0, 0);
  }

  /// Iterates from `start` without a restart, adds the correction to x, and returns the iterations.
  int cycle(int max_iterations, std::span<double> x) {
    stop.max_iterations = max_iterations;
    Belos::GmresIterationState<double, KrylovVectors> state;
    state.V = start;
    state.z = start_norm;
    iteration->resetNumIters(0);
    iteration->initializeGmres(state);
    iteration->iterate();

    const auto update = iteration->getCurrentUpdate();
    if (!update.is_null()) add_scaled(1, x, 1, (*update)[0], x);
    return iteration->getNumIters();
  }
};

Gmres::Gmres(const Communicator& ranks, int longest)
    : workspace_(new Workspace{.space = {ranks}, .longest = longest}) {}

Gmres::~Gmres() = default;

std::vector<double> Gmres::weights_of(std::span<const double> x, int count) const {
  std::vector<double> weights(count);
  for (int j = 0; j < count; ++j)
    weights[j] = local_dot((*workspace_->iteration->getState().V)[j], x);
  workspace_->space.ranks.sum_each(weights);
  return weights;
}

Gmres::Result Gmres::solve(const Product& product, std::span<const double> b, double reduction,
                           int max_iterations, std::span<double> x) {
  Workspace& work = *workspace_;
  work.reserve(b.size());
  work.product = std::cref(product);
  fill_chunks(x, 0.0);
  const std::span<double> residual = (*work.start)[0];
  copy_chunks(b, residual);

  const double b_norm = work.normalise_start();
  if (b_norm == 0) return {};
  work.stop.wanted_residual = reduction * b_norm;

  Result result;
  while (true) {
    const int iterations =
        work.cycle(std::min(work.longest, max_iterations - result.iterations), x);
    result.iterations += iterations;
    result.products += iterations;
    result.reduction = work.stop.residual[0] / b_norm;
    if (result.products == 1)
      result.first_weight =
          work.space.ranks.sum(std::inner_product(x.begin(), x.end(), b.begin(), 0.0)) / b_norm;
    if (!work.stop.wants_more() || result.iterations >= max_iterations) return result;

    product(x, residual);
    ++result.products;
    add_scaled(1, b, -1, residual, residual);
    result.reduction = work.normalise_start() / b_norm;
    if (result.reduction <= reduction || !std::isfinite(result.reduction)) return result;
  }
}

}  // namespace cairn
