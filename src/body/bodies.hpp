#pragma once

#include <span>
#include <vector>

#include "body/prototype_library.hpp"
#include "geometry/surface.hpp"

namespace cairn {

/// Which body it is, on any rank.
struct BodyIdentity {
  long long id = 0;
  int group = 0;
  int prototype = 0;  ///< an index into the PrototypeLibrary
};

/// How a body starts.
struct BodySeed {
  BodyIdentity identity{};
  Mat3 rotation = Mat3::identity();
  Vec3 centre{};
  Vec3 velocity{};
  Vec3 angular_velocity{};
};

/// A body that this rank owns, or the ghost of one that it may touch.
struct Body {
  BodyIdentity identity;
  const Prototype* prototype;
  int first_node;  ///< in every nodal array of Bodies
  Surface surface;

  /// This body's part of a nodal array. A ghost has only the nodes of its surface.
  template <class Array>
  [[nodiscard]] auto all_of(Array&& nodal) const {
    return std::span(nodal).subspan(first_node, prototype->node_count());
  }
  template <class Array>
  [[nodiscard]] auto surface_of(Array&& nodal) const {
    return std::span(nodal).subspan(first_node, prototype->surface_node_count());
  }
};

/// Owned bodies with one prototype, which lie next to each other in the nodal arrays.
struct Batch {
  const Prototype* prototype = nullptr;
  int first_node = 0;
  int node_count = 0;

  template <class Array>
  [[nodiscard]] auto of(Array&& nodal) const {
    return std::span(nodal).subspan(first_node, node_count);
  }
};

/// The co-rotated finite-element bodies of one rank, and their linearly implicit step.
///
/// Nodal arrays hold the owned bodies, then the ghosts. With one rotation Λ a body,
/// A⁻¹ = Λ A₀⁻¹ Λᵀ, so between the two rotations equal bodies take one matrix product.
class Bodies {
 public:
  /// `library` must outlive this object.
  Bodies(std::vector<BodySeed> seeds, PrototypeLibrary& library);

  /// Replaces the ghosts. Their entries in the arrays below are for the caller to fill.
  void set_ghosts(std::span<const BodyIdentity> ghosts);

  // The stages of a step, for the owned bodies:

  /// q += h/2 u, then Λ there.
  void advance_to_half_step(double time_step);

  /// b = u + h g − h A⁻¹ K (d + η u), where d is the displacement from the rotated mesh.
  void compute_free_velocity(const Vec3& gravity, double time_step);

  /// responses = A⁻¹ impulses, on the surfaces.
  void respond(Response response, std::span<const Vec3> impulses, std::span<Vec3> responses) const;

  /// u = b + A⁻¹ impulses, then q += h/2 u.
  void finish_step(std::span<const Vec3> impulses, double time_step);

  /// Moves each body rigidly, as far as `impulses` would carry it in `duration`. It gains no
  /// momentum and no energy.
  void displace_rigidly(std::span<const Vec3> impulses, double duration);

  /// Brings every surface up to date with the positions, the ghosts' too.
  void move_surfaces();

  [[nodiscard]] std::span<const Body> all() const { return bodies_; }
  [[nodiscard]] std::span<const Body> owned() const { return all().first(seeds_.size()); }
  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
  [[nodiscard]] std::span<const BodySeed> seeds() const { return seeds_; }
  [[nodiscard]] int node_count() const { return static_cast<int>(positions_.size()); }
  [[nodiscard]] int owned_node_count() const { return static_cast<int>(velocities_.size()); }

  // Ghosts included:
  [[nodiscard]] std::span<Vec3> positions() { return positions_; }
  [[nodiscard]] std::span<const Vec3> positions() const { return positions_; }
  [[nodiscard]] std::span<Mat3> rotations() { return rotations_; }  ///< Λ at the half step
  [[nodiscard]] std::span<const Mat3> rotations() const { return rotations_; }

  // Owned bodies only:
  [[nodiscard]] std::span<const Vec3> velocities() const { return velocities_; }
  [[nodiscard]] std::span<const Vec3> free_velocities() const { return free_velocities_; }

  /// The mean of the positions at the start and at the end of the last step, up to a rigid motion.
  /// The step balances its forces there.
  [[nodiscard]] std::vector<Vec3> mean_positions(const Body& body) const;

 private:
  void add_body(const BodyIdentity& identity, bool owned);
  void rotate_into_loads(std::span<const Vec3> impulses) const;

  PrototypeLibrary* library_;
  std::vector<BodySeed> seeds_;
  std::vector<Body> bodies_;
  std::vector<Batch> batches_;
  std::vector<Mat3> rotations_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> velocities_;
  std::vector<Vec3> free_velocities_;
  std::vector<Vec3> half_travel_;  ///< half of the last step's displacement

  // Scratch, in the bodies' own frames:
  mutable std::vector<Vec3> loads_;
  mutable std::vector<Vec3> changes_;
};

}  // namespace cairn
