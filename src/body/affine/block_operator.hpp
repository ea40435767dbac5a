#pragma once

#include <functional>
#include <span>

#include "core/trilinos.hpp"
#include "core/vec3.hpp"

namespace cairn {

/// A symmetric Tpetra operator on the degrees of freedom of one rank's bodies, given by its
/// product.
class BlockOperator {
 public:
  using Product = std::function<void(std::span<const Vec3> vectors, std::span<Vec3> products)>;

  BlockOperator(int node_count, Product product);

  void multiply(std::span<const Vec3> vectors, std::span<Vec3> products) const;

  [[nodiscard]] const Teuchos::RCP<const Operator>& tpetra() const { return operator_; }

 private:
  Teuchos::RCP<const Operator> operator_;
};

}  // namespace cairn
