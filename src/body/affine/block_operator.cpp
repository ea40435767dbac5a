#include "body/affine/block_operator.hpp"

#include <utility>

#include "core/symmetric_operator.hpp"

namespace cairn {

BlockOperator::BlockOperator(int node_count, Product product)
    : operator_(
          Teuchos::rcp(new SymmetricOperator(local_map(3 * node_count), std::move(product)))) {}

void BlockOperator::multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const {
  const auto map = operator_->getDomainMap();
  operator_->apply(*as_vectors(map, flat_view(vectors)), *as_vectors(map, flat(products)));
}

}  // namespace cairn
