#pragma once

#include <vector>

#include "body/bodies.hpp"
#include "constraint/contact_rows.hpp"
#include "constraint/ghost_exchange.hpp"
#include "solver/contact_problem.hpp"

namespace cairn {

/// W = H A⁻¹ Hᵀ, never assembled: a scatter to the nodes, the bodies' compliance, and a gather.
class BodyDelassus final : public Delassus {
 public:
  BodyDelassus(const ContactRows& rows, const Bodies& bodies, GhostExchange& ghosts,
               const Communicator& ranks)
      : Delassus(ranks), rows_(rows), bodies_(bodies), ghosts_(ghosts) {}

  /// Follows a change of the rows. Collective.
  void update();

  /// Hᵀ impulses on the owned nodes, from the contacts of all ranks. Collective.
  [[nodiscard]] std::span<const Vec3> nodal_impulses(std::span<const Vec3> impulses) const;

  /// Adds the values at the ghost nodes that the contacts use to their owners. Collective.
  void add_to_owners(std::span<Vec3> nodal) const { ghosts_.add_to_owners(nodal); }

  /// relative = H velocities, from the velocities of the owned nodes. Collective.
  void relative_velocities(std::span<const Vec3> velocities, std::span<Vec3> relative) const;

  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override;
  [[nodiscard]] std::span<const Mat3> diagonal() const override { return diagonal_; }
  [[nodiscard]] Mat3 sweep_block(int contact) const override;
  [[nodiscard]] Vec3 sweep_velocity(int contact) const override;
  void sweep_add(int contact, const Vec3& impulse) const override;

 private:
  [[nodiscard]] Mat3 side_block(const ContactRows::Side& side) const;

  const ContactRows& rows_;
  const Bodies& bodies_;
  GhostExchange& ghosts_;
  std::vector<Mat3> diagonal_;
  std::vector<Mat3> sweep_blocks_;
  std::vector<char> used_nodes_;
  mutable std::vector<Vec3> impulses_;    ///< nodal
  mutable std::vector<Vec3> velocities_;  ///< nodal
};

}  // namespace cairn
