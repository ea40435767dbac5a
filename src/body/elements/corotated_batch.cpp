#include "body/elements/corotated_batch.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr int least_threaded = 32;

void rotate(const Mat3& rotation, std::span<const Vec3> vectors, std::span<Vec3> rotated) {
  const Mat3 local = rotation;  // a copy, which the stores cannot change
  for (std::size_t i = 0; i < vectors.size(); ++i) rotated[i] = local * vectors[i];
}

/// ½ vᵀ matrix v
double quadratic_form(const BodyMatrix& matrix, std::span<const Vec3> nodal) {
  std::vector<Vec3> products(nodal.size());
  matrix.multiply(nodal, products);
  double sum = 0;
  for (std::size_t i = 0; i < nodal.size(); ++i) sum += dot(nodal[i], products[i]);
  return sum / 2;
}

class CorotatedBatch final : public Batch {
 public:
  CorotatedBatch(const Prototype& prototype, BodyArrays& arrays, int first, int count,
                 double time_step)
      : Batch(arrays, first, count, time_step),
        prototype_(prototype),
        model_(prototype.elements()),
        inertia_(prototype.inertia()),
        arms_(prototype.figure().mesh().nodes) {
    for (auto* nodal : {&deformations_, &rates_, &starting_deformations_, &loads_, &changes_}) {
      nodal->resize(count * arms_.size());
    }
  }

  void advance(double duration) override {
    for_each_member(least_threaded, [&](int m) {
      motion_of(m).coast(inertia_.inverse_inertia, duration);
      const auto deformations = own(deformations_, m);
      const auto rates = own(rates_, m);
      for (std::size_t i = 0; i < arms_.size(); ++i) deformations[i] += duration * rates[i];
      place_nodes(m);
    });
  }

  void place() override {
    for_each_member(least_threaded, [&](int m) { place_nodes(m); });
  }

  void compute_free_velocity(const Vec3& gravity) override {
    if (count() == 0) return;
    const double h = time_step();
    const double damping = prototype_.make().material.damping;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      changes_[i] = deformations_[i] + damping * rates_[i];
    }
    model_.stiffness().multiply(changes_, loads_);
    for_each_member(least_threaded, [&](int m) {
      const Vec3 spin = own_spin(m);
      const auto loads = own(loads_, m);
      for (std::size_t i = 0; i < loads.size(); ++i) {
        loads[i] = -h * (loads[i] + cross(spin, cross(spin, inertia_.node_moments[i])));
      }
    });
    model_.compliance().solve(loads_, changes_);

    for_each_member(least_threaded, [&](int m) {
      // The centrifugal load's moment is the gyroscopic one, which coasting takes care of.
      inertia_.remove_rigid_part(arms_, own(changes_, m));
      RigidMotion& motion = motion_of(m);
      motion.velocity += h * gravity;  // A⁻¹ M g = g
      const Vec3 spin = own_spin(m);
      const auto free = body_of(m).all_of(arrays().free_velocities);
      for (std::size_t i = 0, node = m * arms_.size(); i < arms_.size(); ++i, ++node) {
        starting_deformations_[node] = deformations_[node] - h / 2 * rates_[node];
        rates_[node] += changes_[node];
        const Vec3 turning = cross(spin, arms_[i] + h / 2 * cross(spin, arms_[i]));
        free[i] = motion.velocity + motion.rotation * (turning + rates_[node]);
      }
    });
  }

  void respond(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0) return;
    for_each_member(least_threaded, [&](int m) {
      const auto surface = body_of(m).surface_of(nodal);
      rotate(transposed(motion_of(m).rotation), surface, surface);
    });
    model_.compliance(response).solve_on_surface(part_of(nodal), changes_);
    for_each_member(least_threaded, [&](int m) {
      const auto surface = body_of(m).surface_of(nodal);
      rotate(motion_of(m).rotation, own(changes_, m).first(surface.size()), surface);
    });
  }

  void apply(std::span<const Vec3> impulses) override {
    if (count() == 0) return;
    for_each_member(least_threaded, [&](int m) {
      rotate(transposed(motion_of(m).rotation), body_of(m).all_of(impulses), own(loads_, m));
    });
    model_.compliance().solve(loads_, changes_);
    for_each_member(least_threaded, [&](int m) {
      // The momenta change by the impulses' sums exactly, however ill-conditioned A is.
      const auto in_space = body_of(m).all_of(impulses);
      Vec3 total;
      Vec3 moment;
      for (std::size_t i = 0, node = m * arms_.size(); i < arms_.size(); ++i, ++node) {
        total += in_space[i];
        moment += cross(arms_[i], loads_[node]);
        rates_[node] += changes_[node];
      }
      RigidMotion& motion = motion_of(m);
      motion.velocity += total / inertia_.mass;
      motion.angular_momentum += motion.rotation * moment;
      inertia_.remove_rigid_part(arms_, own(rates_, m));
    });
  }

  [[nodiscard]] Twist rigid_response(const Body& body,
                                     std::span<const Vec3> impulses) const override {
    const Mat3& rotation = motion_of(body.member).rotation;
    const auto loads = own(loads_, body.member);
    rotate(transposed(rotation), body.all_of(impulses), loads);
    const Twist twist = inertia_.respond(arms_, loads);
    return {rotation * twist.velocity, rotation * twist.spin};
  }

  void expect_contacts(const Body& body, std::span<const char> used) override {
    model_.compliance().expect_contacts(body.surface_of(used));
  }

  [[nodiscard]] Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                   const Mat3& frame) const override {
    const Mat3 to_frame = frame * arrays().rotations[body];
    return to_frame * model_.compliance(response).at(point) * transposed(to_frame);
  }

  void add_response(Response response, int body, const SurfacePoint& point, const Vec3& impulse,
                    std::span<Vec3> changes) const override {
    const Vec3 own_impulse = transpose_times(arrays().rotations[body], impulse);
    for (int k = 0; k < point.count; ++k) {
      model_.compliance(response).add_response(point.term(k).node,
                                               point.term(k).weight * own_impulse,
                                               arrays().bodies[body].surface_of(changes));
    }
  }

  [[nodiscard]] Vec3 change_at(int body, const SurfacePoint& point,
                               std::span<const Vec3> changes) const override {
    return arrays().rotations[body] * point.value_of(arrays().bodies[body].surface_of(changes));
  }

  [[nodiscard]] BodyEnergies energies() const override {
    if (count() == 0) return {};
    return {quadratic_form(model_.mass(), part_of(arrays().velocities)),
            quadratic_form(model_.stiffness(), deformations_)};
  }

  [[nodiscard]] Vec3 spin(int member) const override {
    return motion_of(member).rotation * own_spin(member);
  }

  /// For the mean of d over the last step, where the step balances its forces.
  [[nodiscard]] std::vector<Mat3> stresses(int member) const override {
    std::vector<Vec3> mean(arms_.size());
    std::ranges::transform(own(starting_deformations_, member), own(deformations_, member),
                           mean.begin(),
                           [](const Vec3& a, const Vec3& b) { return 0.5 * (a + b); });
    return model_.element_stresses(mean, motion_of(member).rotation);
  }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    std::vector<Vec3> state;
    for (const auto* nodal : {&deformations_, &rates_, &starting_deformations_}) {
      const auto part = own(*nodal, member);
      state.insert(state.end(), part.begin(), part.end());
    }
    return state;
  }

  void unpack(int member, std::span<const Vec3> state) override {
    for (auto* nodal : {&deformations_, &rates_, &starting_deformations_}) {
      std::ranges::copy(state.first(arms_.size()), own(*nodal, member).begin());
      state = state.subspan(arms_.size());
    }
  }

 private:
  /// A member's part of one of this batch's arrays.
  [[nodiscard]] std::span<Vec3> own(std::vector<Vec3>& nodal, int member) const {
    return std::span(nodal).subspan(member * arms_.size(), arms_.size());
  }
  [[nodiscard]] std::span<const Vec3> own(const std::vector<Vec3>& nodal, int member) const {
    return std::span(nodal).subspan(member * arms_.size(), arms_.size());
  }

  [[nodiscard]] Vec3 own_spin(int member) const {
    return motion_of(member).own_spin(inertia_.inverse_inertia);
  }

  void place_nodes(int member) {
    const RigidMotion motion = motion_of(member);
    const Vec3 spin = own_spin(member);
    const auto positions = body_of(member).all_of(arrays().positions);
    const auto velocities = body_of(member).all_of(arrays().velocities);
    const auto deformations = own(deformations_, member);
    const auto rates = own(rates_, member);
    arrays().rotations[index_of(member)] = motion.rotation;
    for (std::size_t i = 0; i < arms_.size(); ++i) {
      positions[i] = motion.centre + motion.rotation * (arms_[i] + deformations[i]);
      velocities[i] = motion.velocity + motion.rotation * (cross(spin, arms_[i]) + rates[i]);
    }
  }

  const Prototype& prototype_;
  const ElementModel& model_;
  const MassProperties& inertia_;
  std::span<const Vec3> arms_;  ///< X

  // In the bodies' own frames:
  std::vector<Vec3> deformations_;           ///< d
  std::vector<Vec3> rates_;                  ///< of d
  std::vector<Vec3> starting_deformations_;  ///< of the last step
  mutable std::vector<Vec3> loads_;
  mutable std::vector<Vec3> changes_;
};

}  // namespace

std::unique_ptr<Batch> corotated_batch(const Prototype& prototype, BodyArrays& arrays, int first,
                                       int count, double time_step) {
  return std::make_unique<CorotatedBatch>(prototype, arrays, first, count, time_step);
}

}  // namespace cairn
