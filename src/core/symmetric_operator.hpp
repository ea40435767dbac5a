#pragma once

#include <Tpetra_Operator.hpp>
#include <functional>
#include <span>
#include <utility>

#include "core/trilinos.hpp"
#include "core/vec3.hpp"

namespace cairn {

/// A symmetric Tpetra operator that is known by its product, on rows that come in threes.
class SymmetricOperator : public Operator {
 public:
  using Product = std::function<void(std::span<const Vec3> vectors, std::span<Vec3> products)>;

  SymmetricOperator(Teuchos::RCP<const Map> map, Product product)
      : map_(std::move(map)), product_(std::move(product)) {}

  [[nodiscard]] Teuchos::RCP<const Map> getDomainMap() const final { return map_; }
  [[nodiscard]] Teuchos::RCP<const Map> getRangeMap() const final { return map_; }

  /// y = alpha A x + beta y. The mode makes no difference.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             double alpha = 1, double beta = 0) const final;

 private:
  void multiply_columns(const MultiVector& x, MultiVector& y) const;

  Teuchos::RCP<const Map> map_;
  Product product_;
};

}  // namespace cairn
