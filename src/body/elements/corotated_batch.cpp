#include "body/elements/corotated_batch.hpp"

#include "body/elements/element_batch.hpp"

namespace cairn {
namespace {

class CorotatedBatch final : public ElementBatch {
 public:
  using ElementBatch::ElementBatch;

  void advance(double duration) override {
    for_each_member(min_threaded, [&](int m) {
      motion_of(m).coast(inertia.inverse_inertia, duration);
      const auto own_deformations = own(deformations, m);
      const auto own_rates = own(rates, m);
      for (std::size_t i = 0; i < arms.size(); ++i) own_deformations[i] += duration * own_rates[i];
      place_nodes(m);
    });
  }

  void place() override {
    for_each_member(min_threaded, [&](int m) { place_nodes(m); });
  }

  void compute_free_velocity(const StepContext& step) override {
    if (count() == 0) return;
    const double h = step.length;
    find_forces(step, arms);
    for_each_member(min_threaded, [&](int m) {
      const Vec3 spin = step.is_static ? Vec3{} : own_spin(m);
      const auto external_forces = own(loads, m);
      for (std::size_t i = 0; i < arms.size(); ++i) {
        external_forces[i] =
            h * (external_forces[i] - cross(spin, cross(spin, inertia.node_moments[i])));
      }
    });
    step_operator->solve(loads, changes);

    for_each_member(min_threaded, [&](int m) {
      // The centrifugal load's moment is the gyroscopic one, which coasting takes care of.
      inertia.remove_rigid_part(arms, own(changes, m));
      take_applied_momenta(m, h);
      RigidMotion& motion = motion_of(m);
      motion.velocity += h * step.gravity;  // A⁻¹ M g = g
      for (std::size_t node = m * arms.size(); node < (m + 1) * arms.size(); ++node) {
        rates[node] += changes[node];
      }
      set_free_velocities(m, step.coasting_time(), own_spin(m), arms);
    });
  }

  void apply_inverse(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0 || (response == Response::elastic && respond_at_contacts(nodal))) return;
    for_each_member(min_threaded, [&](int m) {
      const auto surface = body_of(m).surface_of(nodal);
      rotate(transposed(motion_of(m).rotation), surface, surface);
    });
    if (response == Response::elastic) {
      step_operator->solve_on_surface(part_of(nodal), changes);
    } else {
      prototype.compliance(response).solve_on_surface(part_of(nodal), changes);
    }
    for_each_member(min_threaded, [&](int m) {
      const auto surface = body_of(m).surface_of(nodal);
      rotate(motion_of(m).rotation, own(changes, m).first(surface.size()), surface);
    });
  }

  void apply_inverse_everywhere(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0) return;
    for_each_member(min_threaded, [&](int m) {
      rotate(transposed(motion_of(m).rotation), body_of(m).all_of(nodal), own(loads, m));
    });
    if (response == Response::elastic && iterated != nullptr) {
      step_operator->solve(loads, changes);
    } else {
      prototype.elements().compliance(response).solve(loads, changes);
    }
    for_each_member(min_threaded, [&](int m) {
      rotate(motion_of(m).rotation, own(changes, m), body_of(m).all_of(nodal));
    });
  }

  void apply(std::span<const Vec3> impulses, double /*h*/) override {
    if (count() == 0) return;
    solve_in_frames(impulses);
    for_each_member(min_threaded, [&](int m) {
      // The momenta change by the impulses' sums exactly, however ill-conditioned A is.
      const auto in_space = body_of(m).all_of(impulses);
      Vec3 total;
      Vec3 moment;
      for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
        total += in_space[i];
        moment += cross(arms[i], loads[node]);
        rates[node] += changes[node];
      }
      inertia.sharers.add_up(total, moment);
      RigidMotion& motion = motion_of(m);
      motion.velocity += total / inertia.mass;
      motion.angular_momentum += motion.rotation * moment;
      inertia.remove_rigid_part(arms, own(rates, m));
    });
  }

  bool shed_surpluses(double h) override {
    return calm_vibrations(h, [&](int /*member*/, std::span<Vec3> change) {
      inertia.remove_rigid_part(arms, change);
    });
  }

  [[nodiscard]] Twist rigid_response(const Body& body,
                                     std::span<const Vec3> impulses) const override {
    const Mat3& rotation = motion_of(body.member).rotation;
    const auto external_forces = own(loads, body.member);
    rotate(transposed(rotation), body.all_of(impulses), external_forces);
    const Twist twist = inertia.respond(arms, external_forces);
    return {rotation * twist.velocity, rotation * twist.spin};
  }

  [[nodiscard]] Vec3 spin(int member) const override {
    return motion_of(member).rotation * own_spin(member);
  }

 private:
  void find_rate_changes(std::span<const Vec3> impulses) const override {
    solve_in_frames(impulses);
    for (int m = 0; m < count(); ++m) inertia.remove_rigid_part(arms, own(changes, m));
  }

  /// Sets `loads` to the members' part of impulses in space, and `changes` to A⁻¹ times that.
  void solve_in_frames(std::span<const Vec3> impulses) const {
    for_each_member(min_threaded, [&](int m) {
      rotate(transposed(motion_of(m).rotation), body_of(m).all_of(impulses), own(loads, m));
    });
    step_operator->solve(loads, changes);
  }

  [[nodiscard]] Vec3 own_spin(int member) const {
    return motion_of(member).own_spin(inertia.inverse_inertia);
  }

  void place_nodes(int member) {
    const RigidMotion motion = motion_of(member);
    const Vec3 spin = own_spin(member);
    const auto positions = body_of(member).all_of(arrays().positions);
    const auto velocities = body_of(member).all_of(arrays().velocities);
    const auto own_deformations = own(deformations, member);
    const auto own_rates = own(rates, member);
    arrays().rotations[index_of(member)] = motion.rotation;
    for (std::size_t i = 0; i < arms.size(); ++i) {
      positions[i] = motion.centre + motion.rotation * (arms[i] + own_deformations[i]);
      velocities[i] = motion.velocity + motion.rotation * (cross(spin, arms[i]) + own_rates[i]);
    }
    shorten(member, motion.rotation);
  }
};

}  // namespace

std::unique_ptr<Batch> corotated_batch(const Prototype& prototype, BodyArrays& arrays, int first,
                                       int count) {
  return std::make_unique<CorotatedBatch>(prototype, arrays, first, count);
}

}  // namespace cairn
