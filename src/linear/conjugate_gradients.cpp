#include "linear/conjugate_gradients.hpp"

#include <cmath>
#include <vector>

#include "core/algebra/inner_product.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {
namespace {

/// The next direction is z + β p, after a step of α p.
struct StepScalars {
  double alpha = 0;
  double beta = 0;
};

/// Whether Lanczos's tridiagonal matrix has no eigenvalue below `least`, by the signs of its
/// pivots.
bool eigenvalues_exceed(std::span<const StepScalars> steps, double least) {
  double carried = 0;
  for (const auto& [alpha, beta] : steps) {
    const double pivot = 1 / alpha + carried - least;
    if (pivot <= 0) return false;
    carried = beta / alpha * (1 - 1 / (alpha * pivot));
  }
  return least <= 1;
}

}  // namespace

Convergence conjugate_gradients(const SymmetricSystem& system, std::span<const Vec3> b,
                                double accuracy, int max_iterations, const Communicator& ranks,
                                std::span<Vec3> x) {
  const auto inner = [&](std::span<const Vec3> first, std::span<const Vec3> second) {
    return ranks.sum(inner_product(first, second));
  };
  std::vector<Vec3> residual(b.size());
  std::vector<Vec3> product(b.size());
  std::vector<Vec3> correction(b.size());

  // The best multiple of the guess, which may be none.
  system.multiply(x, product);
  double energy = inner(x, product);
  const double share = energy > 0 ? inner(x, b) / energy : 0;
  energy *= share * share;
  for (std::size_t i = 0; i < b.size(); ++i) {
    x[i] = share * x[i];
    residual[i] = b[i] - share * product[i];
  }
  system.precondition(residual, correction);
  double square = inner(residual, correction);
  std::vector<Vec3> direction = correction;
  std::vector<StepScalars> steps;
  while (std::ssize(steps) < max_iterations) {
    if (!std::isfinite(square)) return Convergence::not_finite;
    const double allowed = accuracy * accuracy * energy;
    if (std::abs(square) <= allowed && (square <= 0 || eigenvalues_exceed(steps, square / allowed)))
      return Convergence::reached;
    system.multiply(direction, product);
    const double curvature = inner(direction, product);
    if (square < 0 || curvature <= 0) return Convergence::not_positive;
    const double alpha = square / curvature;
    energy += alpha * square;
    add_multiple(alpha, direction, x);
    add_multiple(-alpha, product, residual);
    system.precondition(residual, correction);
    const double before = square;
    square = inner(residual, correction);
    const double beta = square / before;
    for (std::size_t i = 0; i < b.size(); ++i) direction[i] = correction[i] + beta * direction[i];
    steps.push_back({alpha, beta});
  }
  return Convergence::too_slow;
}

}  // namespace cairn
