#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/delassus/contact_rows.hpp"
#include "constraint/delassus/sphere_relaxer.hpp"
#include "constraint/world.hpp"
#include "constraint/wrenches/wrench_rows.hpp"
#include "solver/contact_problem.hpp"

namespace cairn {

class BodySpaceAssembly;
class PackedBodies;

/// W = H A⁻¹ Hᵀ, applied as a scatter to the nodes, the bodies' compliance, and a gather. The
/// wrench rows follow those of the contacts.
class BodyDelassus final : public Delassus {
 public:
  BodyDelassus(Response response, const ContactRows& rows, const WrenchRows& wrenches,
               const World& world)
      : response_(response),
        rows_(rows),
        wrenches_(wrenches),
        world_(world),
        bodies_(world.bodies),
        ghosts_(world.ghosts),
        ranks_(world.ranks),
        relaxer_(rows, world.bodies, world.ghosts) {}

  /// Follows a change of the rows. The contacts must last until the next. Collective.
  void update(std::span<const Contact> contacts);

  /// Hᵀ impulses on the owned nodes, from the rows of all ranks. Collective.
  [[nodiscard]] std::vector<Vec3> nodal_impulses(std::span<const Vec3> impulses) const;
  /// A⁻¹ Hᵀ impulses, on the bodies' surfaces, the ghosts' too. Collective.
  [[nodiscard]] std::vector<Vec3> nodal_response(std::span<const Vec3> impulses) const;

  [[nodiscard]] const Communicator& ranks() const override { return ranks_; }
  void multiply(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override;
  [[nodiscard]] std::span<const Mat3> diagonal() const override;
  [[nodiscard]] const BlockMatrix* entries(std::size_t max_blocks) const override;
  [[nodiscard]] const BodySpace* body_space() const override;
  [[nodiscard]] bool acts_on_split_body() const override;
  [[nodiscard]] WorkEstimate estimate_work() const override;
  void begin_sweep() const override;
  [[nodiscard]] Mat3 sweep_block(int contact) const override;
  [[nodiscard]] Vec3 sweep_change(int contact) const override;
  void sweep_add(int contact, const Vec3& impulse) const override;
  [[nodiscard]] Relaxer* relaxer(const RelaxationStart& start) const override;
  [[nodiscard]] PackedDelassus* packed(const RowLaws* laws) const override;

  /// Frees what only a solve needs.
  void release_scratch() {
    relaxer_.release();
    packed_.reset();
    assembly_.reset();
    body_space_ = nullptr;
  }

 private:
  void find_diagonal() const;
  // `nodal` must start as zero:
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const;

  /// W_αα, with each body as many times lighter as ranks share it, or as it is.
  [[nodiscard]] Mat3 block(int contact, bool shared) const;
  /// The same for a body on itself, from the sum of its two sides' own blocks.
  [[nodiscard]] Mat3 block_within_body(int contact, const Mat3& of_sides, bool shared) const;
  [[nodiscard]] Mat3 wrench_block(int row, bool shared) const;

  Response response_;
  const ContactRows& rows_;
  const WrenchRows& wrenches_;
  const World& world_;
  const Bodies& bodies_;
  GhostExchange& ghosts_;
  Communicator ranks_;
  std::span<const Contact> contacts_;

  mutable std::vector<Mat3> diagonal_;  ///< a large one gives way to the relaxer, until asked for
  mutable std::optional<BlockMatrix> entries_;     ///< assembled on request
  mutable const BodySpace* body_space_ = nullptr;  ///< the same
  mutable std::vector<Vec3> nodal_;                ///< scratch of a product
  mutable std::vector<Vec3> sweep_changes_;        ///< in the batches' frames
  mutable std::vector<Vec3> scratch_;              ///< nodal, if there are wrench rows
  mutable SphereRelaxer relaxer_;
  // Made on request:
  mutable std::shared_ptr<PackedBodies> packed_;
  mutable std::shared_ptr<BodySpaceAssembly> assembly_;
};

}  // namespace cairn
