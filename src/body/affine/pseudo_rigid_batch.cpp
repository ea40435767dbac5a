#include "body/affine/pseudo_rigid_batch.hpp"

#include <atomic>

#include "body/affine/block_operator.hpp"
#include "body/affine/stretching_batch.hpp"
#include "body/surplus.hpp"

namespace cairn {
namespace {

class PseudoRigidBatch final : public StretchingBatch {
 public:
  PseudoRigidBatch(BodyArrays& arrays, int first, int count)
      : StretchingBatch(arrays, first, count),
        mass_(affine_nodes * count, [this](auto in, auto out) { multiply_mass(in, out); }),
        stiffness_(affine_nodes * count,
                   [this](auto in, auto out) { multiply_stiffness(in, out); }),
        rates_(affine_nodes * count),
        accelerations_(rates_.size()),
        damping_loads_(rates_.size()),
        inertial_loads_(rates_.size()) {}

  [[gnu::flatten]] void compute_free_velocity(const StepContext& step) override {
    if (count() == 0) return;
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
      take_load(m, step,
                state.elastic_force() - damping * AffineField::read(own(damping_loads_, m)).matrix -
                    AffineField::read(own(inertial_loads_, m)).matrix,
                AffineField::read(own(rates_, m)).matrix);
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
      const Mat3 strain = green_strain(deformations[m].gradient);
      sum.kinetic += kinetic_energy(m);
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
      const Mat3 change = green_strain(deformations[m].gradient) - deformations[m].starting_strain;
      sum += material.damping * prototype.volume() *
             contraction(Elasticity(material).stress(change), change);
    }
    return sum / h;
  }

  /// For the mean strain over the last step, where the step balances its forces.
  [[nodiscard]] std::vector<Mat3> stresses(int member, double /*h*/) const override {
    const Deformation& deformation = deformations[member];
    const Mat3 strain = 0.5 * (deformation.starting_strain + green_strain(deformation.gradient));
    const Mat3 second_piola =
        Elasticity(body_of(member).prototype->properties().material).stress(strain);
    const Mat3 placing = motion_of(member).rotation * deformation.gradient;
    return {1 / determinant(placing) * (placing * second_piola * transposed(placing))};
  }

 private:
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

  /// See body/surplus.hpp. The step took the stress to be linear from the half step's gradient to
  /// the mean one, which is h δ / 2 beyond it.
  bool calm_vibration(int member, double h) {
    const Prototype& prototype = *body_of(member).prototype;
    const Elasticity elasticity(prototype.properties().material);
    const auto& [gradient, rate, starting_strain] = deformations[member];
    Mat3 swing = 0.5 * (rate - starting_rates[member]);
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

    const Vibration vibration = vibration_of(
        member, prototype.volume() * contraction(elasticity.stress(strain), strain) / 2, swing);
    const double of_rate = shed_by_rate(surplus, vibration);
    const double of_strain = shed_by_strain(surplus, vibration, [&](double share) {
      const Mat3 drawn = green_strain(deformations[member].gradient - share / 2 * travel);
      return prototype.volume() / 2 * contraction(elasticity.stress(drawn), drawn);
    });
    if (of_rate == 0 && of_strain == 0) return false;
    calm(member, h, of_rate * swing, of_strain / 2 * travel);
    return true;
  }

  BlockOperator mass_;       ///< M at the half step
  BlockOperator stiffness_;  ///< K at the half step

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
