#pragma once

namespace cairn {

/// Starts MPI and Kokkos, and stops them when it goes. Make one at the top of main().
///
/// A rank runs OMP_NUM_THREADS threads, or one where that is not set.
class Runtime {
 public:
  Runtime(int& argc, char**& argv);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// The threads of one rank.
  [[nodiscard]] static int threads();

 private:
  bool owns_mpi_ = false;
  bool owns_kokkos_ = false;
};

}  // namespace cairn
