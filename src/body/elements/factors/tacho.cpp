#include "body/elements/factors/tacho.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <Tacho_Solver.hpp>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace cairn {
namespace {

using Device = Tacho::UseThisDevice<Kokkos::DefaultHostExecutionSpace>::type;
using Solver = Tacho::Solver<double, Device>;

/// Kokkos's serial back end has one scratch space for all threads.
std::mutex kokkos_mutex;

/// Tacho prints an error before it throws, but a matrix that is not definite may be no fault.
class MutedErrors {
 public:
  MutedErrors() {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  ~MutedErrors() {
    dup2(kept_, STDERR_FILENO);
    close(kept_);
  }
  MutedErrors(const MutedErrors&) = delete;
  MutedErrors& operator=(const MutedErrors&) = delete;

 private:
  int kept_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
};

}  // namespace

struct TachoFactors::State {
  std::vector<std::size_t> row_starts;
  std::vector<int> columns;
  std::vector<double> values{};
  Solver solver{};

  [[nodiscard]] int size() const { return static_cast<int>(row_starts.size()) - 1; }
};

TachoFactors::TachoFactors(std::vector<std::size_t> row_starts, std::vector<int> columns)
    : state_(new State{std::move(row_starts), std::move(columns)}) {
  State& state = *state_;
  state.values.resize(state.columns.size());
  const std::scoped_lock lock(kokkos_mutex);
  state.solver.analyze(state.size(),
                       Solver::size_type_array(state.row_starts.data(), state.row_starts.size()),
                       Solver::ordinal_type_array(state.columns.data(), state.columns.size()));
  state.solver.initialize();
}

TachoFactors::~TachoFactors() { state_->solver.release(); }

std::vector<double>& TachoFactors::values() { return state_->values; }

bool TachoFactors::factorise() {
  const std::scoped_lock lock(kokkos_mutex);
  const MutedErrors muted;
  try {
    state_->solver.factorize(
        Solver::value_type_array(state_->values.data(), state_->values.size()));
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
  std::vector<double> scratch(rhs.size());
  const auto columns_of = [&](std::vector<double>& numbers) {
    return Solver::value_type_matrix(numbers.data(), size, numbers.size() / size);
  };
  state_->solver.solve(columns_of(x), columns_of(rhs), columns_of(scratch));
}

}  // namespace cairn
