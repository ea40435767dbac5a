#pragma once

#include <functional>
#include <span>

#include "core/communicator.hpp"
#include "core/vec3.hpp"

namespace cairn {

/// A x = b for a symmetric A, on this rank's rows. The functions are called on all ranks together.
struct SymmetricSystem {
  std::function<void(std::span<const Vec3> x, std::span<Vec3> ax)> multiply;
  /// x ≈ A⁻¹ b, symmetric and positive. It may take out of b what round-off has put there.
  std::function<void(std::span<Vec3> b, std::span<Vec3> x)> precondition;
};

enum class Convergence { reached, not_positive, not_finite, too_slow };

/// Improves x until its error e has e · A e ≤ accuracy² x · A x. Collective.
///
/// A small residual proves little where the preconditioner hardly sees some motion, such as the
/// bending of a thin plate. So the residual is divided by the least eigenvalue of the
/// preconditioned A that the iteration has found (Meurant and Tichý, "Error norm estimation in the
/// conjugate gradient algorithm"). Belos's iteration has no such test.
[[nodiscard]] Convergence conjugate_gradients(const SymmetricSystem& system,
                                              std::span<const Vec3> b, double accuracy,
                                              int max_iterations, const Communicator& ranks,
                                              std::span<Vec3> x);

}  // namespace cairn
