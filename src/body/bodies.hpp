#pragma once

#include <span>
#include <vector>

#include "body/prototype_library.hpp"
#include "body/rigid_motion.hpp"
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

  /// After the last node of an owned body.
  [[nodiscard]] int end_node() const { return first_node + prototype->node_count(); }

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
/// A body's nodes are at q = c + Λ (X + d): a rigid motion, and a small displacement d that has no
/// rigid part. The two are kept apart, so that the half steps can follow the arc of a spin.
/// Straight half steps would stretch a spinning body, and a stiff one would gain energy without
/// bound.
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

  /// q += h/2 u
  void advance(double half_step);

  /// b = u + h A⁻¹ f, for gravity, the elastic and damping forces, and the centrifugal load.
  void compute_free_velocity(const Vec3& gravity, double time_step);

  /// Replaces impulses on the surfaces by the changes of velocity that they give there.
  void respond(Response response, std::span<Vec3> nodal) const;

  /// u = b + A⁻¹ impulses
  void apply(std::span<const Vec3> impulses);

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
  [[nodiscard]] std::span<Mat3> rotations() { return rotations_; }
  [[nodiscard]] std::span<const Mat3> rotations() const { return rotations_; }

  // Owned bodies only:
  [[nodiscard]] std::span<const RigidMotion> motions() const { return motions_; }
  [[nodiscard]] std::span<const Vec3> velocities() const { return velocities_; }

  /// b, as the mean velocity along the arc to the next half step.
  [[nodiscard]] std::span<const Vec3> free_velocities() const { return free_velocities_; }

  /// d, in the bodies' own frames.
  [[nodiscard]] std::span<const Vec3> deformations() const { return deformations_; }

  /// The stress in each element of an owned body, for the mean of d over the last step. The step
  /// balances its forces there.
  [[nodiscard]] std::vector<Mat3> stresses(int body) const;

 private:
  void add_body(const BodyIdentity& identity, bool owned);
  void place_nodes(int body);
  void rotate_into_loads(std::span<const Vec3> impulses) const;

  PrototypeLibrary* library_;
  std::vector<BodySeed> seeds_;
  std::vector<Body> bodies_;
  std::vector<Batch> batches_;

  // The state:
  std::vector<RigidMotion> motions_;
  std::vector<Vec3> deformations_;
  std::vector<Vec3> rates_;  ///< of d

  // What follows from it:
  std::vector<Mat3> rotations_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> velocities_;
  std::vector<Vec3> free_velocities_;
  std::vector<Vec3> starting_deformations_;  ///< of the last step

  // Scratch, in the bodies' own frames:
  mutable std::vector<Vec3> loads_;
  mutable std::vector<Vec3> changes_;
};

}  // namespace cairn
