#include "solver/gmres.hpp"

// Belos uses this header without including it.
#include <Teuchos_SerialDenseMatrix.hpp>

#include <BelosBlockGmresIter.hpp>
#include <BelosLinearProblem.hpp>
#include <BelosOutputManager.hpp>
#include <BelosStatusTest.hpp>
#include <vector>

#include "solver/gram_schmidt.hpp"
#include "solver/krylov_vectors.hpp"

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
namespace {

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
  int most_iterations = 0;
  std::vector<double> residual{0};
  Belos::StatusType status = Belos::Undefined;

  Belos::StatusType checkStatus(
      Belos::Iteration<double, KrylovVectors, Gmres::Product>* iteration) override {
    iteration->getNativeResiduals(&residual);
    const bool go_on = residual[0] > wanted_residual && iteration->getNumIters() < most_iterations;
    status = go_on ? Belos::Failed : Belos::Passed;
    return status;
  }
  [[nodiscard]] Belos::StatusType getStatus() const override { return status; }
  void reset() override { status = Belos::Undefined; }
  void print(std::ostream& stream, int /*indent*/) const override {
    stream << "residual " << residual[0] << ", wanted " << wanted_residual << '\n';
  }
};

}  // namespace

struct Gmres::Workspace {
  KrylovSpace space;
  int longest = 0;
  Product product{};
  Stop stop{};
  GramSchmidt<Product> orthogonaliser{};
  Teuchos::RCP<KrylovVectors> start{};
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
};

Gmres::Gmres(const Communicator& ranks, int longest)
    : workspace_(new Workspace{.space = {ranks}, .longest = longest}) {}

Gmres::~Gmres() = default;

Gmres::Result Gmres::solve(const Product& product, std::span<const double> b, double reduction,
                           int most_iterations, std::span<double> x) {
  Workspace& work = *workspace_;
  work.reserve(b.size());
  work.product = std::cref(product);
  std::ranges::fill(x, 0.0);
  std::ranges::copy(b, (*work.start)[0].begin());

  const auto b_norm = Teuchos::rcp(new Teuchos::SerialDenseMatrix<int, double>(1, 1));
  if (work.orthogonaliser.normalize(*work.start, b_norm) == 0) return {};
  work.stop.wanted_residual = reduction * (*b_norm)(0, 0);
  work.stop.most_iterations = most_iterations;

  Belos::GmresIterationState<double, KrylovVectors> state;
  state.V = work.start;
  state.z = b_norm;
  work.iteration->resetNumIters(0);
  work.iteration->initializeGmres(state);
  work.iteration->iterate();

  const auto update = work.iteration->getCurrentUpdate();
  if (!update.is_null()) std::ranges::copy((*update)[0], x.begin());
  return {work.iteration->getNumIters(), work.stop.residual[0] / (*b_norm)(0, 0)};
}

}  // namespace cairn
