#pragma once

#include "core/symmetric_operator.hpp"
#include "solver/contact_problem.hpp"

namespace cairn {

/// W as a Tpetra operator, on a map that numbers the ranks' rows one rank after the other.
class DelassusOperator final : public SymmetricOperator {
 public:
  /// Collective.
  explicit DelassusOperator(const Delassus& delassus)
      : SymmetricOperator(distributed_map(3 * delassus.diagonal().size(), delassus.ranks()),
                          [&delassus](auto impulses, auto velocities) {
                            delassus.multiply(impulses, velocities);
                          }) {}
};

}  // namespace cairn
