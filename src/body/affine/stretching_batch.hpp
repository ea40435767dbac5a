#pragma once

#include <vector>

#include "body/affine/affine_batch.hpp"
#include "body/affine/pseudo_rigid_state.hpp"
#include "body/surplus.hpp"

namespace cairn {

/// The motion of pseudo-rigid bodies, whatever their material.
class StretchingBatch : public AffineBatch<PseudoRigidState> {
 public:
  StretchingBatch(BodyArrays& arrays, int first, int count)
      : AffineBatch(arrays, first, count), deformations(count), starting_rates(count) {}

  [[gnu::flatten]] void advance(double duration) final {
    for_each_member(min_threaded, [&](int m) {
      Deformation& deformation = deformations[m];
      const Mat3 middle = deformation.gradient + duration / 2 * deformation.rate;
      motion_of(m).coast(inverse_inertia_at(m, middle), duration);
      deformation.gradient += duration * deformation.rate;
      place_member(m);
    });
  }

  void place() final {
    for_each_member(min_threaded, [&](int m) { place_member(m); });
  }

  [[gnu::flatten]] void apply(std::span<const Vec3> impulses, double /*h*/) final {
    for_each_member(min_threaded, [&](int m) {
      add_stretching(m, compliance_of(m).stretching(take_momenta(m, impulses)));
    });
  }

  [[nodiscard]] Vec3 spin(int member) const final {
    const RigidMotion& motion = motion_of(member);
    return motion.rotation *
           motion.own_spin(inverse_inertia_at(member, deformations[member].gradient));
  }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    std::vector<Vec3> state;
    const auto& [gradient, rate, starting_strain] = deformations[member];
    for (const Mat3& matrix : {gradient, rate, starting_strain}) {
      state.insert(state.end(), matrix.rows.begin(), matrix.rows.end());
    }
    return state;
  }

  void unpack(int member, std::span<const Vec3> state) override {
    const auto matrix = [&](int i) { return Mat3{state[i], state[i + 1], state[i + 2]}; };
    deformations[member] = {matrix(0), matrix(3), matrix(6)};
  }

 protected:
  /// In the body's own frame.
  struct Deformation {
    Mat3 gradient = Mat3::identity();  ///< G
    Mat3 rate{};
    Mat3 starting_strain{};  ///< of the last step
  };

  void scale_rates(int member, double share) final {
    deformations[member].rate = share * deformations[member].rate;
  }

  void forget_last_step() final {
    for (Deformation& deformation : deformations)
      deformation.starting_strain = green_strain(deformation.gradient);
  }

  /// In the body's own frame, where it is deformed by `gradient`.
  [[nodiscard]] Mat3 inverse_inertia_at(int member, const Mat3& gradient) const {
    const Mat3& moments = body_of(member).prototype->inertia().second_moment;
    return inverse(inertia_from(gradient * moments * transposed(gradient)));
  }

  /// The velocity gradient of the deformation in space, Λ Ġ F⁻¹.
  [[nodiscard]] Mat3 stretching_of(int member) const {
    const Mat3& rotation = motion_of(member).rotation;
    const Deformation& deformation = deformations[member];
    return rotation * deformation.rate * inverse(rotation * deformation.gradient);
  }

  void add_stretching(int member, const Mat3& change) {
    const Mat3& rotation = motion_of(member).rotation;
    Deformation& deformation = deformations[member];
    deformation.rate += transposed(rotation) * change * (rotation * deformation.gradient);
  }

  [[gnu::flatten]] void place_member(int member) {
    const RigidMotion& motion = motion_of(member);
    const Body& body = body_of(member);
    AffineField{motion.centre, motion.rotation * deformations[member].gradient}.write(
        body.all_of(arrays().positions));
    AffineField{motion.velocity, cross_matrix(spin(member)) + stretching_of(member)}.write(
        body.all_of(arrays().velocities));
  }

  /// Sets b, from the dipole of all that deforms a member in the step. `stretching` is
  /// stretching_of() it.
  void take_load(int member, const StepContext& step, const Mat3& load, const Mat3& stretching) {
    const double h = step.length;
    const PseudoRigidState& state = compliance_of(member);
    const Vec3 spin = state.inverse_inertia * motion_of(member).angular_momentum;
    Mat3 change = state.stretching(h * load);
    // Coriolis's load is taken for the mean rate. For the old rate it would feed a vibration.
    change +=
        state.stretching(-step.coasting_time() * state.mass_times(cross_matrix(spin) * change));

    Deformation& deformation = deformations[member];
    deformation.starting_strain = green_strain(deformation.gradient - h / 2 * deformation.rate);
    starting_rates[member] = deformation.rate;
    add_stretching(member, change);
    motion_of(member).velocity += h * step.gravity;
    set_free_velocity(member, step.coasting_time(), spin, stretching + change);
  }

  [[nodiscard]] double kinetic_energy(int member) const {
    const MassProperties& inertia = body_of(member).prototype->inertia();
    const RigidMotion& motion = motion_of(member);
    const Mat3& rate = deformations[member].rate;
    return (inertia.mass * squared_norm(motion.velocity) +
            dot(spin(member), motion.angular_momentum) +
            contraction(rate * inertia.second_moment, rate)) /
           2;
  }

  /// At the end of a step. If the member has a surplus, the turn is taken out of its `swing`.
  [[nodiscard]] Vibration vibration_of(int member, double strain_energy, Mat3& swing) const {
    const Mat3& moments = body_of(member).prototype->inertia().second_moment;
    const auto& [gradient, rate, starting_strain] = deformations[member];
    Vibration vibration{strain_energy + contraction(rate * moments, rate) / 2};
    if (arrays().surpluses[index_of(member)] <= 0) return vibration;
    const Vec3 momentum = moment_of(swing * moments * transposed(gradient));
    swing += -1 * cross_matrix(inverse_inertia_at(member, gradient) * momentum) * gradient;
    vibration.swing_by_rate = contraction(swing * moments, rate);
    vibration.swing_by_swing = contraction(swing * moments, swing);
    return vibration;
  }

  /// Takes these from a member's rate and from its gradient, at the end of a step of length h.
  void calm(int member, double h, const Mat3& of_rate, const Mat3& of_gradient) {
    Deformation& deformation = deformations[member];
    const Mat3& rotation = motion_of(member).rotation;
    AffineField{
        {},
        -1 * rotation * (of_gradient + h / 2 * of_rate) * inverse(rotation * deformation.gradient)}
        .write(body_of(member).all_of(arrays().shifts));
    deformation.rate = deformation.rate - of_rate;
    deformation.gradient = deformation.gradient - of_gradient;
    place_member(member);
  }

  std::vector<Deformation> deformations;
  std::vector<Mat3> starting_rates;  ///< of the last step
};

}  // namespace cairn
