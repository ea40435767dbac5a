#include "body/affine/rigid_batch.hpp"

#include "body/affine/affine_batch.hpp"

namespace cairn {
namespace {

struct InverseInertia {
  static constexpr bool stretches = false;
  double inverse_mass = 0;
  Mat3 inverse_inertia{};  ///< in space

  InverseInertia() = default;
  InverseInertia(const Prototype& prototype, const Mat3& rotation, const Pace& /*pace*/)
      : inverse_mass(1 / prototype.inertia().mass),
        inverse_inertia(rotation * prototype.inertia().inverse_inertia * transposed(rotation)) {}

  [[nodiscard]] Mat3 gradient(Response /*response*/, const Mat3& dipole) const {
    return cross_matrix(inverse_inertia * moment_of(dipole));
  }
};

class RigidBatch final : public AffineBatch<InverseInertia> {
 public:
  RigidBatch(BodyArrays& arrays, int first, int count)
      : AffineBatch(arrays, first, count), dipoles_(count) {}

  void advance(double duration) override {
    for_each_member(min_threaded, [&](int m) {
      motion_of(m).coast(inertia_of(m).inverse_inertia, duration);
      place_member(m);
    });
  }

  void place() override {
    for_each_member(min_threaded, [&](int m) { place_member(m); });
  }

  void compute_free_velocity(const StepContext& step) override {
    const double h = step.length;
    for_each_member(min_threaded, [&](int m) {
      RigidMotion& motion = motion_of(m);
      motion.velocity += h * step.gravity;
      const InverseInertia& compliance = update_compliance(body_of(m), step.pace());
      set_free_velocity(m, step.coasting_time(),
                        compliance.inverse_inertia * motion.angular_momentum, {});
    });
  }

  void apply(std::span<const Vec3> impulses, double /*h*/) override {
    for_each_member(min_threaded, [&](int m) { dipoles_[m] = take_momenta(m, impulses); });
  }

  [[nodiscard]] BodyEnergies energies() const override {
    double twice = 0;
    for (int m = 0; m < count(); ++m) {
      const RigidMotion& motion = motion_of(m);
      twice += inertia_of(m).mass * squared_norm(motion.velocity) +
               dot(spin(m), motion.angular_momentum);
    }
    return {.kinetic = twice / 2};
  }

  [[nodiscard]] Vec3 spin(int member) const override {
    const RigidMotion& motion = motion_of(member);
    return motion.rotation * motion.own_spin(inertia_of(member).inverse_inertia);
  }

  /// Signorini's theorem fixes the mean stress whatever the material: V σ = Σ f rᵀ − ∫ ρ r̈ rᵀ.
  [[nodiscard]] std::vector<Mat3> stresses(int member, double h) const override {
    const Prototype& prototype = *body_of(member).prototype;
    const RigidMotion& motion = motion_of(member);
    const Mat3 moments =
        motion.rotation * prototype.inertia().second_moment * transposed(motion.rotation);
    const Mat3 forces = 1 / h * dipoles_[member];
    const Mat3 turning = cross_matrix(spin(member));
    const Vec3 torque = moment_of(forces) - turning * motion.angular_momentum;
    const Mat3 gaining = cross_matrix(inverse(inertia_from(moments)) * torque);
    const Mat3 left = forces - (gaining + turning * turning) * moments;
    return {1 / prototype.volume() * symmetric_part(left)};
  }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    return {dipoles_[member].rows.begin(), dipoles_[member].rows.end()};
  }

  void unpack(int member, std::span<const Vec3> state) override {
    dipoles_[member] = {state[0], state[1], state[2]};
  }

 private:
  [[nodiscard]] const MassProperties& inertia_of(int member) const {
    return body_of(member).prototype->inertia();
  }

  void place_member(int member) {
    const RigidMotion& motion = motion_of(member);
    const Body& body = body_of(member);
    AffineField{motion.centre, motion.rotation}.write(body.all_of(arrays().positions));
    AffineField{motion.velocity, cross_matrix(spin(member))}.write(
        body.all_of(arrays().velocities));
  }

  std::vector<Mat3> dipoles_;  ///< of the last step's impulses
};

}  // namespace

std::unique_ptr<Batch> rigid_batch(BodyArrays& arrays, int first, int count) {
  return std::make_unique<RigidBatch>(arrays, first, count);
}

}  // namespace cairn
