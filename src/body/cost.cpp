#include "body/cost.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Up to here A⁻¹ is a dense matrix.
constexpr double dense_nodes = 256;

/// The products with A⁻¹ take n² operations each while it is dense, and then n^(4/3), as the
/// factor of a solid mesh has so many entries.
double solve_cost(double nodes) {
  const double dense = std::min(nodes, dense_nodes);
  return dense * dense / 48 * (nodes > dense ? std::pow(nodes / dense, 4.0 / 3) : 1);
}

}  // namespace

double step_cost(const BodyProperties& properties, std::size_t nodes) {
  const auto n = static_cast<double>(nodes);
  // An affine body places each of its vertices once.
  if (properties.kinematics == Kinematics::rigid) return 1 + n / 8;
  constexpr double iterations = 3;
  if (properties.kinematics == Kinematics::pseudo_rigid)
    return (properties.iterates() ? 10 * iterations : 4) + n / 8;
  const double linear = n / 2 + solve_cost(n);
  if (properties.iterates()) return iterations * (linear + 9 * n + n * n / 12);
  if (properties.formulation == Formulation::corotational) return linear;
  // It integrates its forces. Unless explicit, it also assembles A, factorises it in about n²
  // operations, and solves with factors that no other body shares.
  return linear + (properties.scheme == Scheme::fully_explicit ? 4 * n : 9 * n + n * n / 12);
}

double arrival_cost(const Prototype& prototype) {
  if (prototype.is_skin()) return 0;
  const auto nodes = static_cast<double>(prototype.node_count());
  // To factorise a large body and condense its compliance takes as long as a hundred steps.
  return nodes > dense_nodes ? 100 * solve_cost(nodes) : 0;
}

}  // namespace cairn
