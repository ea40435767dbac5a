#pragma once

#include <span>
#include <vector>

#include "body/body.hpp"
#include "body/iterated/material_work.hpp"
#include "core/rotation.hpp"
#include "core/step_context.hpp"
#include "core/threads.hpp"

namespace cairn {

class ContactCompliance;

struct BodyEnergies {
  double kinetic = 0;
  double strain = 0;
};

/// Bodies of one kind, which take each stage of a step together.
///
/// Every free body splits its motion into a RigidMotion and a deformation without momentum, so that
/// the half steps can follow the arc of a spin. Straight half steps would stretch a spinning body,
/// and a stiff one would gain energy without bound.
///
/// The owned members come first, and lie next to each other in the arrays. Ghosts follow them.
class Batch {
 public:
  /// The owned members are `count` bodies of `arrays`, from `first` on.
  Batch(BodyArrays& arrays, int first, int count) : arrays_(arrays), first_(first), count_(count) {}
  virtual ~Batch() = default;

  // The stages of a step, for the owned members. Nodal arguments span all the batches.

  /// q += duration · u
  virtual void advance(double duration) = 0;
  /// Computes the positions, the rotations and the velocities from the state.
  virtual void place() = 0;
  /// b = u + h A⁻¹ f. Throws a RunError if a member cannot take it.
  virtual void compute_free_velocity(const StepContext& step) = 0;
  /// Replaces impulses at the nodes in contact by the changes of velocity that they give there.
  virtual void apply_inverse(Response response, std::span<Vec3> nodal) const = 0;
  /// The same, and it gives the changes at all other nodes of the surfaces too.
  virtual void apply_inverse_everywhere(Response response, std::span<Vec3> nodal) const {
    apply_inverse(response, nodal);
  }
  /// u = b + A⁻¹ impulses
  virtual void apply(std::span<const Vec3> impulses, double h) = 0;
  /// After the second half step: takes back the energy that linearising the stress has added.
  /// Returns whether that changed a member, whose shifts it then sets.
  virtual bool shed_surpluses(double /*h*/) { return false; }
  /// What `impulses` would do to a member if it were rigid, in space.
  [[nodiscard]] virtual Twist rigid_response(const Body& body,
                                             std::span<const Vec3> impulses) const = 0;
  /// Moves a member rigidly for one step, and leaves the rest to place().
  virtual void displace(int member, const Twist& twist, double h) {
    RigidMotion& motion = motion_of(member);
    motion.centre += h * twist.velocity;
    if (twist.spin == Vec3{}) return;
    const Mat3 turn = rotation_matrix(h * twist.spin);
    motion.rotation = turn * motion.rotation;
    motion.angular_momentum = turn * motion.angular_momentum;
  }

  /// u *= share. It leaves the rest to place().
  void slow_down(int member, double share) {
    RigidMotion& motion = motion_of(member);
    motion.velocity = share * motion.velocity;
    motion.angular_momentum = share * motion.angular_momentum;
    scale_rates(member, share);
  }
  /// Ends a static step: q += duration · u, and then u = 0. Each frame follows a screw, so that
  /// bodies which move as one stay together exactly.
  void settle(double duration);
  /// Turns the bolts towards the tensions of a static step, unless they are within `tolerance` of
  /// them. Returns the greatest relative misfit before that.
  virtual double tighten_bolts(const StepContext& /*step*/, double /*tolerance*/) { return 0; }

  // For members that iterate; see IteratedSolid.

  /// Of a step with these impulses: the greatest misfit of the linearised forces, over what
  /// is tolerated. It chooses where to linearise them next.
  virtual double review(std::span<const Vec3> /*impulses*/, const StepContext& /*step*/) {
    return 0;
  }
  /// Does compute_free_velocity() again, about that place.
  virtual void relinearise(const StepContext& /*step*/) {}
  /// Of a static step whose velocities they have.
  virtual StepReview review_static(double /*h*/) { return {}; }
  /// Ends a dynamic step or a static increment, and adds to `work`. Returns false if an element is
  /// inside out.
  virtual bool commit_materials(MaterialWork& /*work*/) { return true; }
  /// About the force that a member's stress passes through it, if it iterates.
  [[nodiscard]] virtual double internal_force(int /*member*/) const { return 0; }
  /// The equivalent plastic strain, in the order of stresses(). It is empty for one that does not.
  [[nodiscard]] virtual std::vector<double> plastic_strains(int /*member*/) const { return {}; }
  /// A in the pattern of K and the frame of BodyArrays::rotations, if it is a mesh's own.
  [[nodiscard]] virtual std::span<const double> own_step_matrix(int /*member*/) const { return {}; }

  // One point of any member, at the half step. `changes` is in a frame of the batch's choice.

  /// Says which entries of the nodal arrays the step's contacts act on, on any rank.
  virtual void expect_contacts(const Body& /*body*/, std::span<const char> /*used*/) {}
  /// After that, for a mesh that is large enough to have a use for one. Otherwise null.
  [[nodiscard]] virtual const ContactCompliance* contact_compliance(int /*member*/) const {
    return nullptr;
  }
  /// Prepares the three functions below for a body that has moved.
  /// compute_free_velocity() does so for the owned members.
  virtual void prepare_response(const Body& /*body*/, const Pace& /*pace*/) {}
  /// The change of the point's velocity for an impulse there, both in the rows of `frame`.
  [[nodiscard]] virtual Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                           const Mat3& frame) const = 0;
  virtual void add_response(Response response, int body, const SurfacePoint& point,
                            const Vec3& impulse, std::span<Vec3> changes) const = 0;
  [[nodiscard]] virtual Vec3 change_at(int body, const SurfacePoint& point,
                                       std::span<const Vec3> changes) const = 0;

  // The owned members, between steps. h is the length of the last one.

  [[nodiscard]] virtual BodyEnergies energies() const = 0;
  /// The energy that the materials' damping took in the last step, h ūᵀ C ū for the mean velocity
  /// ū.
  [[nodiscard]] virtual double damping_loss(double /*h*/) const { return 0; }
  /// The power of the last step's loads and reactions at nodal `velocities`. Gravity is left out.
  [[nodiscard]] virtual double load_power(std::span<const Vec3> /*velocities*/) const { return 0; }
  /// The angular velocity with which the body, frozen, would have its angular momentum.
  [[nodiscard]] virtual Vec3 spin(int member) const = 0;
  /// The mean Cauchy stress in each finite element, or one for the whole of any other body.
  [[nodiscard]] virtual std::vector<Mat3> stresses(int member, double h) const = 0;
  /// The smoothed stress at each node of the shape's mesh.
  [[nodiscard]] virtual std::vector<Mat3> nodal_stresses(int member, double h) const {
    return {body_of(member).collision_shape().mesh().nodes.size(), stresses(member, h).front()};
  }
  /// The greatest that a co-rotated member takes for small.
  [[nodiscard]] virtual double small_strain(int /*member*/) const { return 0; }
  /// Follows the arrival of each member in the arrays, in their order.
  virtual void admit(int /*member*/) {}
  /// Gives a new member the state that goes with its RigidMotion, before a step of length h.
  virtual void start(int /*member*/, double /*h*/) {}
  /// The state beyond the RigidMotion.
  [[nodiscard]] virtual std::vector<Vec3> pack(int member) const = 0;
  virtual void unpack(int member, std::span<const Vec3> state) = 0;

  [[nodiscard]] int count() const { return count_; }

 protected:
  /// Of the deformation.
  virtual void scale_rates(int /*member*/, double /*share*/) {}
  /// Makes the present deformation that of the last step's start too.
  virtual void forget_last_step() {}

  [[nodiscard]] BodyArrays& arrays() const { return arrays_; }
  [[nodiscard]] int index_of(int member) const { return first_ + member; }
  [[nodiscard]] const Body& body_of(int member) const { return arrays_.bodies[first_ + member]; }
  [[nodiscard]] RigidMotion& motion_of(int member) const {
    return arrays_.motions[first_ + member];
  }

  /// The owned members' part of a nodal array.
  template <class Array>
  [[nodiscard]] auto part_of(Array&& nodal) const {
    if (count_ == 0) return std::span(nodal).first(0);
    const Body& first = body_of(0);
    return std::span(nodal).subspan(first.first_node, count_ * first.prototype->node_count());
  }

  template <class Work>
  void for_each_member(int min_threaded, const Work& work) const {
    for_each_index(count_, min_threaded, work);
  }

 private:
  BodyArrays& arrays_;
  int first_;
  int count_;
};

}  // namespace cairn
