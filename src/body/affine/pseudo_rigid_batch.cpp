#include "body/affine/pseudo_rigid_batch.hpp"

#include <atomic>

#include "body/affine/affine_batch.hpp"
#include "body/affine/block_operator.hpp"
#include "body/affine/pseudo_rigid_state.hpp"
#include "body/surplus.hpp"

namespace cairn {
namespace {

/// In the body's own frame.
struct Deformation {
  Mat3 gradient = Mat3::identity();  ///< G
  Mat3 rate{};
  Mat3 starting_strain{};  ///< of the last step
};

class PseudoRigidBatch final : public AffineBatch<PseudoRigidState> {
 public:
  PseudoRigidBatch(BodyArrays& arrays, int first, int count)
      : AffineBatch(arrays, first, count),
        deformations_(count),
        starting_rates_(count),
        mass_(affine_nodes * count, [this](auto in, auto out) { multiply_mass(in, out); }),
        stiffness_(affine_nodes * count,
                   [this](auto in, auto out) { multiply_stiffness(in, out); }),
        rates_(affine_nodes * count),
        accelerations_(rates_.size()),
        damping_loads_(rates_.size()),
        inertial_loads_(rates_.size()) {}

  [[gnu::flatten]] void advance(double duration) override {
    for_each_member(min_threaded, [&](int m) {
      Deformation& deformation = deformations_[m];
      const Mat3 middle = deformation.gradient + duration / 2 * deformation.rate;
      motion_of(m).coast(inverse_inertia_at(m, middle), duration);
      deformation.gradient += duration * deformation.rate;
      place_member(m);
    });
  }

  void place() override {
    for_each_member(min_threaded, [&](int m) { place_member(m); });
  }

  [[gnu::flatten]] void compute_free_velocity(const StepContext& step) override {
    if (count() == 0) return;
    const double h = step.length;
    for_each_member(min_threaded, [&](int m) {
      const PseudoRigidState& state = update_compliance(body_of(m), step.pace());
      const Mat3 turning =
          step.is_static ? Mat3{}
                         : cross_matrix(state.inverse_inertia * motion_of(m).angular_momentum);
      const Mat3 stretching = stretching_of(m);
      AffineField{{}, stretching}.write(own(rates_, m));
      AffineField{{}, turning * (turning + 2 * stretching)}.write(own(accelerations_, m));
    });
    stiffness_.multiply(rates_, damping_loads_);
    mass_.multiply(accelerations_, inertial_loads_);

    for_each_member(min_threaded, [&](int m) {
      const PseudoRigidState& state = compliance_of(m);
      const double damping = body_of(m).prototype->properties().material.damping;
      const Vec3 spin = state.inverse_inertia * motion_of(m).angular_momentum;
      const Mat3 force = state.elastic_force() -
                         damping * AffineField::read(own(damping_loads_, m)).matrix -
                         AffineField::read(own(inertial_loads_, m)).matrix;
      Mat3 change = state.stretching(h * force);
      // Coriolis's load is taken for the mean rate. For the old rate it would feed a vibration.
      change +=
          state.stretching(-step.coasting_time() * state.mass_times(cross_matrix(spin) * change));

      Deformation& deformation = deformations_[m];
      deformation.starting_strain = green_strain(deformation.gradient - h / 2 * deformation.rate);
      starting_rates_[m] = deformation.rate;
      add_stretching(m, change);
      motion_of(m).velocity += h * step.gravity;
      set_free_velocity(m, step.coasting_time(), spin,
                        AffineField::read(own(rates_, m)).matrix + change);
    });
  }

  [[gnu::flatten]] void apply(std::span<const Vec3> impulses, double /*h*/) override {
    for_each_member(min_threaded, [&](int m) {
      add_stretching(m, compliance_of(m).stretching(take_momenta(m, impulses)));
    });
  }

  [[gnu::flatten]] bool shed_surpluses(double h) override {
    std::atomic<bool> has_changed = false;
    for_each_member(min_threaded, [&](int m) {
      const bool is_implicit =
          body_of(m).prototype->properties().scheme == Scheme::linearly_implicit;
      if (is_implicit && calm_vibration(m, h)) has_changed = true;
    });
    return has_changed;
  }

  [[nodiscard, gnu::flatten]] BodyEnergies energies() const override {
    BodyEnergies sum;
    for (int m = 0; m < count(); ++m) {
      const Prototype& prototype = *body_of(m).prototype;
      const RigidMotion& motion = motion_of(m);
      const Mat3& rate = deformations_[m].rate;
      const Mat3 strain = green_strain(deformations_[m].gradient);
      sum.kinetic += (prototype.inertia().mass * squared_norm(motion.velocity) +
                      dot(spin(m), motion.angular_momentum) +
                      contraction(rate * prototype.inertia().second_moment, rate)) /
                     2;
      sum.strain += prototype.volume() / 2 *
                    contraction(Elasticity(prototype.properties().material).stress(strain), strain);
    }
    return sum;
  }

  [[nodiscard]] double damping_loss(double h) const override {
    double sum = 0;
    for (int m = 0; m < count(); ++m) {
      const Prototype& prototype = *body_of(m).prototype;
      const Material& material = prototype.properties().material;
      if (material.damping == 0) continue;
      const Mat3 change =
          green_strain(deformations_[m].gradient) - deformations_[m].starting_strain;
      sum += material.damping * prototype.volume() *
             contraction(Elasticity(material).stress(change), change);
    }
    return sum / h;
  }

  [[nodiscard]] Vec3 spin(int member) const override {
    const RigidMotion& motion = motion_of(member);
    return motion.rotation *
           motion.own_spin(inverse_inertia_at(member, deformations_[member].gradient));
  }

  /// For the mean strain over the last step, where the step balances its forces.
  [[nodiscard]] std::vector<Mat3> stresses(int member, double /*h*/) const override {
    const Deformation& deformation = deformations_[member];
    const Mat3 strain = 0.5 * (deformation.starting_strain + green_strain(deformation.gradient));
    const Mat3 second_piola =
        Elasticity(body_of(member).prototype->properties().material).stress(strain);
    const Mat3 placing = motion_of(member).rotation * deformation.gradient;
    return {1 / determinant(placing) * (placing * second_piola * transposed(placing))};
  }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    std::vector<Vec3> state;
    const auto& [gradient, rate, starting_strain] = deformations_[member];
    for (const Mat3& matrix : {gradient, rate, starting_strain}) {
      state.insert(state.end(), matrix.rows.begin(), matrix.rows.end());
    }
    return state;
  }

  void unpack(int member, std::span<const Vec3> state) override {
    const auto matrix = [&](int i) { return Mat3{state[i], state[i + 1], state[i + 2]}; };
    deformations_[member] = {matrix(0), matrix(3), matrix(6)};
  }

 private:
  void scale_rates(int member, double share) override {
    deformations_[member].rate = share * deformations_[member].rate;
  }

  void forget_last_step() override {
    for (Deformation& deformation : deformations_)
      deformation.starting_strain = green_strain(deformation.gradient);
  }

  template <class Array>
  [[nodiscard]] static auto own(Array& nodal, int member) -> decltype(std::span(nodal)) {
    return std::span(nodal).subspan(affine_nodes * member, affine_nodes);
  }

  void multiply_mass(std::span<const Vec3> vectors, std::span<Vec3> products) const {
    for_each_member(min_threaded, [&](int m) {
      const AffineField field = AffineField::read(own(vectors, m));
      const PseudoRigidState& state = compliance_of(m);
      AffineField{field.vector / state.inverse_mass, state.mass_times(field.matrix)}.write(
          own(products, m));
    });
  }

  [[gnu::flatten]] void multiply_stiffness(std::span<const Vec3> vectors,
                                           std::span<Vec3> products) const {
    for_each_member(min_threaded, [&](int m) {
      const Mat3 gradient = AffineField::read(own(vectors, m)).matrix;
      AffineField{{}, compliance_of(m).stiffness_times(gradient)}.write(own(products, m));
    });
  }

  /// In the body's own frame, where it is deformed by `gradient`.
  [[nodiscard]] Mat3 inverse_inertia_at(int member, const Mat3& gradient) const {
    const Mat3& moments = body_of(member).prototype->inertia().second_moment;
    return inverse(inertia_from(gradient * moments * transposed(gradient)));
  }

  /// The velocity gradient of the deformation in space, Λ Ġ F⁻¹.
  [[nodiscard]] Mat3 stretching_of(int member) const {
    const Mat3& rotation = motion_of(member).rotation;
    const Deformation& deformation = deformations_[member];
    return rotation * deformation.rate * inverse(rotation * deformation.gradient);
  }

  /// See body/surplus.hpp. The step took the stress to be linear from the half step's gradient to
  /// the mean one, which is h δ / 2 beyond it.
  bool calm_vibration(int member, double h) {
    const Prototype& prototype = *body_of(member).prototype;
    const Elasticity elasticity(prototype.properties().material);
    auto& [gradient, rate, starting_strain] = deformations_[member];
    Mat3 swing = 0.5 * (rate - starting_rates_[member]);
    const Mat3 travel = h * (rate - swing);
    const Mat3 middle = gradient - h / 2 * rate;
    const Mat3 straining = transposed(middle) * travel;
    const Mat3 stress = elasticity.stress(green_strain(middle));
    const Mat3 further = elasticity.stress(h / 2 * (transposed(middle) * swing) +
                                           prototype.properties().material.damping / h * straining);
    const double work = contraction(stress + further, straining) +
                        h / 2 * contraction(stress, transposed(swing) * travel);
    const Mat3 strain = green_strain(gradient);
    const double gain =
        contraction(elasticity.stress(strain + starting_strain), strain - starting_strain) / 2;
    double& surplus = arrays().surpluses[index_of(member)];
    surplus += prototype.volume() * (gain - work);

    const Mat3& moments = prototype.inertia().second_moment;
    Vibration vibration{(prototype.volume() * contraction(elasticity.stress(strain), strain) +
                         contraction(rate * moments, rate)) /
                        2};
    if (surplus > 0) {
      const Vec3 momentum = moment_of(swing * moments * transposed(gradient));
      swing += -1 * cross_matrix(inverse_inertia_at(member, gradient) * momentum) * gradient;
      vibration.swing_by_rate = contraction(swing * moments, rate);
      vibration.swing_by_swing = contraction(swing * moments, swing);
    }
    const double of_rate = shed_by_rate(surplus, vibration);
    const Mat3 last = gradient;
    const double of_strain = shed_by_strain(surplus, vibration, [&](double share) {
      const Mat3 drawn = green_strain(last - share / 2 * travel);
      return prototype.volume() / 2 * contraction(elasticity.stress(drawn), drawn);
    });
    if (of_rate == 0 && of_strain == 0) return false;
    rate = rate - of_rate * swing;
    gradient = last - of_strain / 2 * travel;
    const Mat3& rotation = motion_of(member).rotation;
    const Mat3 shift = gradient - last - of_rate * h / 2 * swing;
    AffineField{{}, rotation * shift * inverse(rotation * last)}.write(
        body_of(member).all_of(arrays().shifts));
    place_member(member);
    return true;
  }

  void add_stretching(int member, const Mat3& change) {
    const Mat3& rotation = motion_of(member).rotation;
    Deformation& deformation = deformations_[member];
    deformation.rate += transposed(rotation) * change * (rotation * deformation.gradient);
  }

  [[gnu::flatten]] void place_member(int member) {
    const RigidMotion& motion = motion_of(member);
    const Body& body = body_of(member);
    AffineField{motion.centre, motion.rotation * deformations_[member].gradient}.write(
        body.all_of(arrays().positions));
    AffineField{motion.velocity, cross_matrix(spin(member)) + stretching_of(member)}.write(
        body.all_of(arrays().velocities));
  }

  std::vector<Deformation> deformations_;
  std::vector<Mat3> starting_rates_;  ///< of the last step
  BlockOperator mass_;                ///< M at the half step
  BlockOperator stiffness_;           ///< K at the half step

  // Scratch, as affine fields:
  std::vector<Vec3> rates_;
  std::vector<Vec3> accelerations_;
  std::vector<Vec3> damping_loads_;
  std::vector<Vec3> inertial_loads_;
};

}  // namespace

std::unique_ptr<Batch> pseudo_rigid_batch(BodyArrays& arrays, int first, int count) {
  return std::make_unique<PseudoRigidBatch>(arrays, first, count);
}

}  // namespace cairn
