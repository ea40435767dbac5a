#include "body/elements/factors/tacho.hpp"

#include <Amesos2_Tacho_decl.hpp>
// The definitions do not include their own declarations.
#include <Amesos2_Tacho_def.hpp>
#include <Teuchos_DefaultSerialComm.hpp>
#include <mutex>
#include <stdexcept>
#include <string_view>

namespace {

// Amesos2's library holds no solver for this pair of types, so some members can be replaced here.
using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::Serial, void, std::size_t>;
using Vectors = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::Serial>;
using Solver = Amesos2::TachoSolver<Matrix, Vectors>;

}  // namespace

// The adapters for Kokkos's types take all ranks to share the matrix, and would wait for them.
template <>
// NOLINTNEXTLINE(readability-const-return-type): as Amesos2 declares it
const Teuchos::RCP<const Teuchos::Comm<int>> Amesos2::ConcreteMatrixAdapter<Matrix>::getComm_impl()
    const {
  return Teuchos::rcp(new Teuchos::SerialComm<int>());
}
template <>
Teuchos::RCP<const Teuchos::Comm<int>> Amesos2::MultiVecAdapter<Vectors>::getComm() const {
  return Teuchos::rcp(new Teuchos::SerialComm<int>());
}

/// Amesos2 13.2 leaves out Tacho's initialize(), and so crashes from 1024 rows on.
template <>
int Solver::symbolicFactorization_impl() {
  matrixA_->returnRowPtr_kokkos_view(host_row_ptr_view_);
  matrixA_->returnColInd_kokkos_view(host_cols_view_);
  data_.solver.analyze(static_cast<int>(globalNumCols_), host_row_ptr_view_, host_cols_view_);
  return data_.solver.initialize();
}

/// It also leaves out release(), without which the factors are never freed.
template <>
Solver::~TachoSolver() {
  data_.solver.release();
}

namespace cairn {
namespace {

/// Kokkos's serial back end has one scratch space for all threads.
std::mutex kokkos_mutex;

}  // namespace

struct TachoFactors::State {
  std::vector<std::size_t> row_starts;
  std::vector<int> columns;
  std::vector<double> values;
  std::unique_ptr<Solver> solver;

  [[nodiscard]] int size() const { return static_cast<int>(row_starts.size()) - 1; }
};

TachoFactors::TachoFactors(std::vector<std::size_t> row_starts, std::vector<int> columns)
    : state_(new State{std::move(row_starts), std::move(columns), {}, {}}) {
  State& state = *state_;
  const std::size_t entries = state.columns.size();
  state.values.resize(entries);
  const std::scoped_lock lock(kokkos_mutex);
  const auto matrix = Teuchos::rcp(new Matrix(
      "A", state.size(), state.size(), entries, Matrix::values_type(state.values.data(), entries),
      Matrix::row_map_type(state.row_starts.data(), state.size() + 1),
      Matrix::index_type(state.columns.data(), entries)));
  state.solver = std::make_unique<Solver>(matrix, Teuchos::null, Teuchos::null);
  state.solver->symbolicFactorization();
}

TachoFactors::~TachoFactors() = default;

std::vector<double>& TachoFactors::values() { return state_->values; }

bool TachoFactors::factorise() {
  const std::scoped_lock lock(kokkos_mutex);
  try {
    state_->solver->numericFactorization();
  } catch (const std::runtime_error& error) {
    // Kokkos reports a lack of memory with the same type.
    if (std::string_view(error.what()).find("potrf") == std::string_view::npos) throw;
    return false;
  }
  return true;
}

void TachoFactors::solve(std::vector<double>& rhs, std::vector<double>& x) const {
  const std::scoped_lock lock(kokkos_mutex);
  const std::size_t size = state_->size();
  const Vectors given(rhs.data(), size, rhs.size() / size);
  Vectors found(x.data(), size, x.size() / size);
  state_->solver->solve(&found, &given);
}

}  // namespace cairn
