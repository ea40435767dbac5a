#pragma once

#include <Tpetra_Operator.hpp>
#include <span>

#include "core/mat3.hpp"
#include "core/trilinos.hpp"

namespace cairn {

/// W, which takes the contacts' impulses to the changes of their velocities. It is symmetric and
/// positive semidefinite. Each contact has three rows, ordered (T, T, N), on the rank that owns it.
class Delassus : public Operator {
 public:
  /// velocities = W impulses. Collective.
  virtual void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const = 0;

  /// The blocks W_αα, which are positive definite.
  [[nodiscard]] virtual std::span<const Mat3> diagonal() const = 0;

  // A sweep visits this rank's contacts one by one, starting from the last product. It does not see
  // the other ranks' changes, so it sees a body that k ranks share as k times lighter. That keeps
  // the ranks' sweeps, taken together, from overshooting.

  /// The contact's diagonal block as the sweep sees it.
  [[nodiscard]] virtual Mat3 sweep_block(int contact) const = 0;
  /// The contact's row of the last product, with the effect of the impulses added since.
  [[nodiscard]] virtual Vec3 sweep_velocity(int contact) const = 0;
  virtual void sweep_add(int contact, const Vec3& impulse) const = 0;

  [[nodiscard]] const Communicator& ranks() const { return ranks_; }

  /// The count of contacts on all ranks.
  [[nodiscard]] long long global_size() const;

  // Tpetra::Operator
  [[nodiscard]] Teuchos::RCP<const Map> getDomainMap() const final { return map_; }
  [[nodiscard]] Teuchos::RCP<const Map> getRangeMap() const final { return map_; }
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             double alpha = 1, double beta = 0) const final;

 protected:
  explicit Delassus(const Communicator& ranks) : ranks_(ranks) {}

  /// Sets the count of this rank's contacts. Collective.
  void resize(std::size_t contacts) { map_ = distributed_map(3 * contacts, ranks_); }

 private:
  void multiply_columns(const MultiVector& x, MultiVector& y) const;

  Communicator ranks_;
  Teuchos::RCP<const Map> map_;
};

/// Find impulses R such that each R_α and its velocity U_α, with U = W R + B, obey the
/// Signorini–Coulomb law. A solver knows nothing else of the model.
struct ContactProblem {
  const Delassus& delassus;
  std::span<const Vec3> free_velocity;  ///< B
  std::span<const double> friction;     ///< μ ≥ 0

  [[nodiscard]] int size() const { return static_cast<int>(free_velocity.size()); }
};

}  // namespace cairn
