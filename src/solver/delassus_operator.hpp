#pragma once

#include <Tpetra_Operator.hpp>

#include "core/trilinos.hpp"
#include "solver/contact_problem.hpp"

namespace cairn {

/// W as a Tpetra operator, on a map that numbers the ranks' rows one rank after the other.
class DelassusOperator final : public Tpetra::Operator<double> {
 public:
  /// Collective.
  explicit DelassusOperator(const Delassus& delassus)
      : delassus_(delassus),
        map_(distributed_map(3 * delassus.diagonal().size(), delassus.ranks())) {}

  [[nodiscard]] Teuchos::RCP<const Map> getDomainMap() const override { return map_; }
  [[nodiscard]] Teuchos::RCP<const Map> getRangeMap() const override { return map_; }

  /// y = alpha W x + beta y. W is symmetric, so the mode makes no difference.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             double alpha = 1, double beta = 0) const override;

 private:
  void multiply_columns(const MultiVector& x, MultiVector& y) const;

  const Delassus& delassus_;
  Teuchos::RCP<const Map> map_;
};

}  // namespace cairn
