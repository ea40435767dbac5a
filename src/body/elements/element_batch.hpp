#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "body/elements/compliance/contact_compliance.hpp"
#include "body/elements/mesh_batch.hpp"
#include "body/elements/step_operator.hpp"
#include "body/surplus.hpp"

namespace cairn {

class IteratedOperator;

/// What finite-element bodies with one prototype do alike.
///
/// A body's nodes are at X + d in its own frame. A batch may also have one rank's piece of a split
/// body. Its forces and momenta are then the parts that this rank's elements give, and its
/// functions are collective.
class ElementBatch : public MeshBatch {
 public:
  ElementBatch(const Prototype& shared, BodyArrays& arrays, int first, int count);

  void expect_contacts(const Body& body, std::span<const char> used) final;
  [[nodiscard]] const ContactCompliance* contact_compliance(int member) const final {
    return member < std::ssize(in_contact_) ? &in_contact_[member] : nullptr;
  }

  double tighten_bolts(const StepContext& step, double tolerance) final;

  // In body/iterated/element_iteration.cpp:
  double review(std::span<const Vec3> impulses, const StepContext& step) final;
  void relinearise(const StepContext& step) final;
  StepReview review_static(double h) final;
  bool commit_materials(MaterialWork& work) final;
  [[nodiscard]] double internal_force(int member) const final;
  [[nodiscard]] std::vector<double> plastic_strains(int member) const final;
  [[nodiscard]] std::span<const double> own_step_matrix(int member) const final;

  [[nodiscard]] BodyEnergies energies() const final;
  [[nodiscard]] double damping_loss(double h) const final;
  [[nodiscard]] double load_power(std::span<const Vec3> velocities) const final;
  // For the mean of d over the last step, where the step balances its forces. A body that iterates
  // balances them at both ends, and gives those of the later:
  [[nodiscard]] std::vector<Mat3> stresses(int member, double h) const final;
  [[nodiscard]] std::vector<Mat3> nodal_stresses(int member, double h) const final;

  [[nodiscard]] double small_strain(int member) const final;

  [[nodiscard]] std::vector<Vec3> pack(int member) const override;
  void unpack(int member, std::span<const Vec3> state) override;

 protected:
  static constexpr int min_threaded = 32;

  static void rotate(const Mat3& rotation, std::span<const Vec3> vectors, std::span<Vec3> rotated) {
    const Mat3 local = rotation;  // a copy, which the stores cannot change
    for (std::size_t i = 0; i < vectors.size(); ++i) rotated[i] = local * vectors[i];
  }

  /// Inlined, the loop for one thread and that for many would each have a copy of `work`, and the
  /// compiler may fuse other products in each. Results would then depend on the count of threads.
  template <class Work>
  [[gnu::noinline]] static void call_one_copy(const Work& work, int member) {
    work(member);
  }

  template <class Work>
  void for_each_member(int least, const Work& work) const {
    Batch::for_each_member(least, [&](int member) { call_one_copy(work, member); });
  }

  /// A member's part of one of this batch's arrays.
  template <class Array>
  [[nodiscard]] auto own(Array& nodal, int member) const {
    return std::span(nodal).subspan(member * arms.size(), arms.size());
  }

  /// At the half step: sets `loads` to the applied less the internal
  /// forces, and keeps the starting d. The applied loads act on `shapes`, which holds the nodes of
  /// each member, or of one for all. Gravity is left out.
  void find_forces(const StepContext& step, std::span<const Vec3> shapes);

  /// After compute_free_velocity(): sets `changes` to what apply() would then add to the rates.
  virtual void find_rate_changes(std::span<const Vec3> impulses) const = 0;
  [[nodiscard]] const Compliance& compliance_of(Response response, int body) const final;
  /// Whether a body on this rank answers by its own A, in the frame of its RigidMotion.
  [[nodiscard]] bool has_own_compliance(Response response, int body) const;

  /// Does apply_inverse() for the elastic response by each member's ContactCompliance, if that is
  /// the quicker way. Returns whether it did.
  bool respond_at_contacts(std::span<Vec3> nodal) const;

  /// Adds the last applied loads' impulse to a member's momenta.
  void take_applied_momenta(int member, double h);

  /// Sets b and its arcs from a free member's motion, its `rates`, and its spin in its own frame.
  void set_free_velocities(int member, double h, const Vec3& spin, std::span<const Vec3> shape);
  /// Does shed_surpluses() for a law that is not linear. `confine(member, change)` takes out of a
  /// change of d, or of its rate, whatever the member is not free to do.
  bool calm_vibrations(double h, const std::function<void(int, std::span<Vec3>)>& confine);
  /// Takes a bolt's shortening out of the positions of its nodes, whose frame has that rotation.
  void shorten(int member, const Mat3& rotation) const;
  /// Throws a RunError. `what` follows the body's name, and ends with a remedy.
  [[noreturn]] void fail(int member, double time, std::string_view what) const;

  std::span<const Vec3> arms;  ///< X
  std::unique_ptr<FeStepOperator> step_operator;
  IteratedOperator* iterated = nullptr;  ///< the same, if it is one

  // In the bodies' own frames:
  std::vector<Vec3> deformations;           ///< d
  std::vector<Vec3> rates;                  ///< of d
  std::vector<Vec3> starting_deformations;  ///< of the last step
  mutable std::vector<Vec3> loads;          ///< scratch
  mutable std::vector<Vec3> changes;        ///< scratch

  /// The last step's loads and reactions, in space. It is empty for a prototype without any.
  std::vector<Vec3> outer_forces;

 private:
  /// What compute_free_velocity() changes, as it was before.
  struct Unstepped {
    std::vector<Vec3> rates;
    std::vector<RigidMotion> motions;
    std::vector<Push> pushes;
  };

  /// The linearisation of find_forces(), for members that iterate, and for the others.
  [[nodiscard]] FeStepOperator::Failure iterate_forces(const StepContext& step);
  [[nodiscard]] FeStepOperator::Failure linearise_once(const StepContext& step);
  /// For the displacements at which the step ends.
  StepReview review_ends(std::span<const Vec3> ends);
  /// Adds the last step's to the members' surpluses, for its δ.
  void count_surpluses(double h, std::span<const Vec3> swings);
  /// Sheds what it can of a surplus by the deformation. Returns the new one, or none.
  std::vector<Vec3> draw_in(int member, const Vibration& vibration,
                            const std::function<void(int, std::span<Vec3>)>& confine);
  [[nodiscard]] std::vector<Vec3> stressed_deformation(int member) const;
  void scale_rates(int member, double share) final;
  void forget_last_step() final;
  /// Of a bolt, which also becomes its load's resultant.
  double find_tension(int member);
  [[nodiscard]] std::vector<Vec3> mean_deformation(int member) const;
  [[nodiscard]] double strain_energy_of(std::span<const Vec3> deformation) const;

  std::vector<ContactCompliance> in_contact_;  ///< of each member, ghosts too
  std::vector<Tightening> tightenings_;        ///< of each member, if they are bolts

  Unstepped unstepped_;
  bool is_relinearising_ = false;

  // Of the last step, and only for a law that is not linear:
  std::vector<Vec3> internal_forces_;  ///< at the half step
  std::vector<Vec3> starting_rates_;
  std::vector<double> strain_energies_;  ///< of each member at its end
};

/// The rotation that takes a mesh closest to `positions`, in the norm of M.
[[nodiscard]] Mat3 best_fit_rotation(const MassProperties& inertia,
                                     std::span<const Vec3> positions);

}  // namespace cairn
