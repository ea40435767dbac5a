#pragma once

#include <limits>
#include <optional>
#include <span>

#include "core/communicator.hpp"
#include "core/mat3.hpp"
#include "linear/block_matrix.hpp"
#include "solver/laws/row_laws.hpp"

namespace cairn {

class PackedDelassus;
class Relaxer;
struct BodySpace;
struct RelaxationStart;

/// Rough counts of products of two 3×3 blocks, over all ranks.
struct WorkEstimate {
  double sweep = 1;
  // The least that a factorisation takes in each space:
  double in_contacts = 0;
  double in_bodies = std::numeric_limits<double>::infinity();
  double redundancy = 0;  ///< the rows for each three freedoms of their bodies
};

/// W, which takes the contacts' impulses to the changes of their velocities. It is symmetric and
/// positive semidefinite. Each contact has three rows, ordered (T, T, N), on the rank that owns it.
class Delassus {
 public:
  virtual ~Delassus() = default;

  [[nodiscard]] virtual const Communicator& ranks() const = 0;

  /// velocities = W impulses. Collective.
  virtual void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const = 0;

  /// The blocks W_αα, which are positive definite.
  [[nodiscard]] virtual std::span<const Mat3> diagonal() const = 0;

  /// The blocks between this rank's contacts, which last until W changes. Null if they would have
  /// to be assembled, and are more than `max_blocks`.
  [[nodiscard]] virtual const BlockMatrix* entries(std::size_t max_blocks) const = 0;

  /// W − E as H A⁻¹ Hᵀ, which lasts until W changes. Null, on all ranks, if it is not known so.
  /// Collective.
  [[nodiscard]] virtual const BodySpace* body_space() const { return nullptr; }

  /// Whether a row on any rank acts on a split body. A product then takes a multigrid solve, and
  /// the diagonal is an estimate. Collective.
  [[nodiscard]] virtual bool acts_on_split_body() const { return false; }

  /// E, the diagonal of each row's own spring, which is a part of W. It may be empty.
  [[nodiscard]] virtual std::span<const Vec3> compliances() const { return {}; }

  /// Collective.
  [[nodiscard]] virtual WorkEstimate estimate_work() const = 0;

  /// Whether W is kept as its entries, on one rank. A sweep then costs about a product.
  [[nodiscard]] virtual bool is_stored() const { return false; }

  // A sweep visits this rank's contacts one by one. It does not see the other ranks' changes, so it
  // sees a body that k ranks share as k times lighter. That keeps the ranks' sweeps, taken
  // together, from overshooting.

  virtual void begin_sweep() const = 0;
  /// The contact's diagonal block as the sweep sees it.
  [[nodiscard]] virtual Mat3 sweep_block(int contact) const = 0;
  /// The change of the contact's velocity from the impulses added since the sweep began.
  [[nodiscard]] virtual Vec3 sweep_change(int contact) const = 0;
  virtual void sweep_add(int contact, const Vec3& impulse) const = 0;

  /// Null on all ranks, or on none. It lasts until the next call, or until W changes.
  [[nodiscard]] virtual Relaxer* relaxer(const RelaxationStart& /*start*/) const { return nullptr; }

  /// W − E, in blocks that each have one kind of the `laws`. It lasts as a relaxer does.
  /// Collective.
  [[nodiscard]] virtual PackedDelassus* packed(const RowLaws* /*laws*/) const { return nullptr; }
};

/// What the penalty law needs to know of a contact, beyond B. There B is without the gap.
struct PenaltyContact {
  double gap = 0;       ///< at the half step
  double velocity = 0;  ///< U_N at the start of the step
  double cohesion = 0;  ///< the pull that its bond can bear, a force; zero once that is broken
};

/// Find impulses R such that each R_α and its velocity U_α, with U = W R + B, obey the
/// Signorini–Coulomb law. A solver knows nothing else of the model.
struct ContactProblem {
  const Delassus& delassus;
  std::span<const Vec3> free_velocity;  ///< B
  std::span<const double> friction;     ///< μ ≥ 0
  double time_step = 1;                 ///< over which R acts, so that R / h is a force
  std::span<PenaltyContact> penalty{};  ///< for that method only, which breaks the bonds in it

  // All ranks have each of these, or none does:
  const RowLaws* laws = nullptr;  ///< beyond the cones; SolverSettings says who can take them
  /// For each of the first rows, the impulse of the pull that it can bear.
  std::optional<std::span<const double>> bonds{};

  /// For each of the first rows, an impulse that it gives before its law applies to the rest.
  std::optional<std::span<const Vec3>> preloads{};
  std::span<const Vec3> unshifted_velocity{};  ///< of a ShiftedProblem, for the merit's scale

  [[nodiscard]] int size() const { return static_cast<int>(free_velocity.size()); }
  [[nodiscard]] int first_bilateral() const {
    return laws != nullptr ? laws->first_bilateral : size();
  }
};

}  // namespace cairn
