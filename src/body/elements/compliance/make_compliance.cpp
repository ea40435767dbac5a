#include "body/elements/compliance/compliance.hpp"
#include "core/error.hpp"

namespace cairn {
namespace {

std::unique_ptr<Cholesky> factors_of(const BodyMatrix& matrix, std::span<const char> held,
                                     std::span<const Vec3> nodes) {
  auto factors = make_cholesky(matrix.row_starts(), matrix.columns(), held, nodes);
  if (!factors->factorise(matrix.values())) {
    throw RunError(
        "the matrix of a finite-element body is not positive definite to round-off. Check the "
        "units of its Density and Young Modulus and the shapes of its elements, or shorten "
        "Time/Step.");
  }
  return factors;
}

}  // namespace

std::unique_ptr<Compliance> make_compliance(const BodyMatrix& matrix,
                                            const SurfaceTopology& surface,
                                            std::span<const char> held,
                                            std::span<const Vec3> nodes) {
  auto factors = factors_of(matrix, held, nodes);
  const int count = static_cast<int>(nodes.size());
  return count <= max_dense_nodes ? dense_compliance(*factors, count, surface)
                                  : sparse_compliance(std::move(factors), count, surface);
}

}  // namespace cairn
