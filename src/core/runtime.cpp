#include "core/runtime.hpp"

#include <dlfcn.h>
#include <mpi.h>
#include <omp.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>

namespace cairn {
namespace {

/// The system's BLAS may be a threaded OpenBLAS, whose threads would compete with the ranks.
void hold_blas_to_one_thread() {
  if (void* setter = dlsym(RTLD_DEFAULT, "openblas_set_num_threads")) {
    reinterpret_cast<void (*)(int)>(setter)(1);
  }
}

}  // namespace

Runtime::Runtime(int& argc, char**& argv) {
  int started = 0;
  MPI_Initialized(&started);
  owns_mpi_ = started == 0;
  if (owns_mpi_) {
    // Without mpirun, Open MPI would start a daemon that only spawning needs.
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  }
  owns_kokkos_ = !Kokkos::is_initialized();
  if (owns_kokkos_) Kokkos::initialize();

  // An OpenBLAS built on OpenMP changes the count of threads, so read it first.
  const int wanted = std::getenv("OMP_NUM_THREADS") != nullptr ? omp_get_max_threads() : 1;
  hold_blas_to_one_thread();
  omp_set_num_threads(wanted);
}

Runtime::~Runtime() {
  if (owns_kokkos_) Kokkos::finalize();
  if (owns_mpi_) MPI_Finalize();
}

int Runtime::threads() { return omp_get_max_threads(); }

}  // namespace cairn
