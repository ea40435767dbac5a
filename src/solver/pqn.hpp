#pragma once

#include "solver/block_jacobi.hpp"
#include "solver/gmres.hpp"
#include "solver/iterate.hpp"

namespace cairn {

class Pqn {
 public:
  explicit Pqn(const Communicator& ranks);
  void solve(SolveContext& context, Iterate& best, int most_iterations);

 private:
  Gmres gmres_;
  BlockJacobi jacobi_;
  std::vector<Mat3> x_, y_, d_;
  std::vector<Vec3> c_, v_, z_, t_, w_;
  double delta_ = 1e-2;
};

}  // namespace cairn
