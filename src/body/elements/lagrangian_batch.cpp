#include "body/elements/lagrangian_batch.hpp"

#include <array>

#include "body/elements/element_batch.hpp"

namespace cairn {
namespace {

class LagrangianBatch final : public ElementBatch {
 public:
  LagrangianBatch(const Prototype& shared, BodyArrays& arrays, int first, int count)
      : ElementBatch(shared, arrays, first, count),
        mass_(shared.elements().mass()),
        inertias_(count, inertia),
        inverse_couplings_(count),
        shapes_(loads.size()),
        momenta_(loads.size()) {
    turn_responses_.fill(shapes_);
  }

  void advance(double duration) override {
    if (count() == 0) return;
    mass_.multiply(rates, momenta_);
    for_each_member(min_threaded, [&](int m) {
      Mat3 second_moment;  // halfway
      for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
        second_moment += outer(shapes_[node] + duration / 2 * rates[node],
                               inertias_[m].node_moments[i] + duration / 2 * momenta_[node]);
        deformations[node] += duration * rates[node];
      }
      inertia.sharers.add_up(second_moment);
      motion_of(m).coast(inverse(inertia_from(second_moment)), duration);
    });
    place();
  }

  void place() override {
    if (count() == 0) return;
    mass_.multiply(deformations, changes);
    for_each_member(min_threaded, [&](int m) {
      update_inertia(m, own(changes, m));
      place_nodes(m);
    });
  }

  void compute_free_velocity(const StepContext& step) override {
    if (count() == 0) return;
    const double h = step.length;
    find_forces(step, shapes_);
    find_turn_responses();

    for_each_member(min_threaded, [&](int m) {
      const Vec3 spin = step.is_static ? Vec3{} : own_spin(m);
      for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
        const Vec3 turning = cross(spin, inertias_[m].node_moments[i]);
        loads[node] = h * (loads[node] - cross(spin, turning + 2 * momenta_[node]));
      }
    });
    deform(loads);
    // Coriolis's load is taken for the mean rate. For the old rate it would feed a vibration.
    mass_.multiply(changes, loads);
    for_each_member(min_threaded, [&](int m) {
      const Vec3 spin = own_spin(m);
      for (Vec3& load : own(loads, m)) load = -step.coasting_time() * cross(spin, load);
    });
    deform(loads);

    for_each_member(min_threaded, [&](int m) {
      take_applied_momenta(m, h);
      RigidMotion& motion = motion_of(m);
      motion.velocity += h * step.gravity;
      set_free_velocities(m, step.coasting_time(), own_spin(m), own(shapes_, m));
    });
  }

  void apply_inverse(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0 || !has_own_compliance(response, index_of(0)))
      return apply_inverse_everywhere(response, nodal);
    take_into_frames(nodal);
    step_operator->solve_on_surface(loads, changes);
    for (int m = 0; m < count(); ++m) {
      const auto surface = body_of(m).surface_of(nodal);
      Turning turning;
      for (int i = 0; i < std::ssize(surface); ++i) add_turning(m, i, own(loads, m)[i], turning);
      std::ranges::copy(own(changes, m).first(surface.size()), surface.begin());
      add_turns(m, turning, surface);
      rotate(motion_of(m).rotation, surface, surface);
    }
  }

  [[nodiscard]] Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                   const Mat3& frame) const override {
    const Mat3 block = ElementBatch::compliance_at(response, body, point, frame);
    if (!has_own_compliance(response, body)) return block;
    const int m = arrays().bodies[body].member;
    const Mat3 own_frame = frame * motion_of(m).rotation;
    const Mat3 resisted{point.value_of(own(turn_responses_[0], m)),
                        point.value_of(own(turn_responses_[1], m)),
                        point.value_of(own(turn_responses_[2], m))};
    return block +
           congruence(own_frame * cross_matrix(point.value_of(own(shapes_, m))),
                      inertias_[m].inverse_inertia) -
           congruence(own_frame * transposed(resisted), symmetric_part(inverse_couplings_[m]));
  }

  void add_response(Response response, int body, const SurfacePoint& point, const Vec3& impulse,
                    std::span<Vec3> nodal) const override {
    ElementBatch::add_response(response, body, point, impulse, nodal);
    if (!has_own_compliance(response, body)) return;
    const int m = arrays().bodies[body].member;
    const Vec3 own_impulse = transpose_times(motion_of(m).rotation, impulse);
    Turning turning;
    for (int k = 0; k < point.count; ++k)
      add_turning(m, point.term(k).node, point.term(k).weight * own_impulse, turning);
    add_turns(m, turning, body_of(m).surface_of(nodal));
  }

  void apply_inverse_everywhere(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0) return;
    take_into_frames(nodal);
    if (response == Response::elastic) solve_without_momenta(loads);
    for_each_member(min_threaded, [&](int m) {
      const Twist twist = inertias_[m].respond(own(shapes_, m), own(loads, m));
      const auto surface = body_of(m).surface_of(nodal);
      for (std::size_t i = 0, node = m * arms.size(); i < surface.size(); ++i, ++node) {
        const Vec3 elastic = response == Response::elastic ? changes[node] : Vec3{};
        surface[i] = motion_of(m).rotation * (twist.at(shapes_[node]) + elastic);
      }
    });
  }

  void apply(std::span<const Vec3> impulses, double /*h*/) override {
    if (count() == 0) return;
    take_into_frames(impulses);
    deform(loads);
    for_each_member(min_threaded, [&](int m) {
      RigidMotion& motion = motion_of(m);
      const auto in_space = body_of(m).all_of(impulses);
      Resultant total;
      for (std::size_t i = 0; i < arms.size(); ++i) {
        total.add(motion.rotation * own(shapes_, m)[i], in_space[i]);
      }
      inertia.sharers.add_up(total);
      motion.velocity += total.force / inertia.mass;
      motion.angular_momentum += total.moment;
      inertias_[m].remove_rigid_part(own(shapes_, m), own(rates, m));  // round-off
    });
  }

  bool shed_surpluses(double h) override {
    const auto without_momenta = [&](int m, std::span<Vec3> change) {
      inertias_[m].remove_rigid_part(own(shapes_, m), change);
    };
    return calm_vibrations(h, without_momenta);
  }

  [[nodiscard]] Twist rigid_response(const Body& body,
                                     std::span<const Vec3> impulses) const override {
    const int m = body.member;
    const Mat3& rotation = motion_of(m).rotation;
    rotate(transposed(rotation), body.all_of(impulses), own(loads, m));
    const Twist twist = inertias_[m].respond(own(shapes_, m), own(loads, m));
    return {rotation * twist.velocity, rotation * twist.spin};
  }

  [[nodiscard]] Vec3 spin(int member) const override {
    return motion_of(member).rotation * own_spin(member);
  }

 private:
  /// Zᵀ p and Tᵀ p
  struct Turning {
    Vec3 resisted;
    Vec3 moment;
  };

  void add_turning(int member, int node, const Vec3& impulse, Turning& turning) const {
    for (int axis = 0; axis < 3; ++axis)
      turning.resisted[axis] += dot(own(turn_responses_[axis], member)[node], impulse);
    turning.moment += cross(own(shapes_, member)[node], impulse);
  }

  /// Makes A⁻¹ p on the surface the body's true response.
  void add_turns(int member, const Turning& turning, std::span<Vec3> surface) const {
    const Vec3 amounts = inverse_couplings_[member] * turning.resisted;
    const Vec3 spin = inertias_[member].inverse_inertia * turning.moment;
    for (std::size_t i = 0, node = member * arms.size(); i < surface.size(); ++i, ++node) {
      surface[i] += cross(spin, shapes_[node]) - amounts[0] * turn_responses_[0][node] -
                    amounts[1] * turn_responses_[1][node] - amounts[2] * turn_responses_[2][node];
    }
  }

  void find_rate_changes(std::span<const Vec3> impulses) const override {
    take_into_frames(impulses);
    solve_without_momenta(loads);
  }

  [[nodiscard]] Vec3 own_spin(int member) const {
    return motion_of(member).own_spin(inertias_[member].inverse_inertia);
  }

  /// `moments` is M d.
  void update_inertia(int member, std::span<const Vec3> moments) {
    MassProperties& now = inertias_[member];
    now.second_moment = {};
    for (std::size_t i = 0, node = member * arms.size(); i < arms.size(); ++i, ++node) {
      shapes_[node] = arms[i] + deformations[node];
      now.node_moments[i] = inertia.node_moments[i] + moments[i];
      now.second_moment += outer(shapes_[node], now.node_moments[i]);
    }
    inertia.sharers.add_up(now.second_moment);
    now.inverse_inertia = inverse(inertia_from(now.second_moment));
  }

  void place_nodes(int member) {
    const RigidMotion motion = motion_of(member);
    const Vec3 spin = own_spin(member);
    const auto positions = body_of(member).all_of(arrays().positions);
    const auto velocities = body_of(member).all_of(arrays().velocities);
    for (std::size_t i = 0, node = member * arms.size(); i < arms.size(); ++i, ++node) {
      positions[i] = motion.centre + motion.rotation * shapes_[node];
      velocities[i] =
          motion.velocity + motion.rotation * (cross(spin, shapes_[node]) + rates[node]);
    }
    shorten(member, motion.rotation);
    arrays().rotations[index_of(member)] =
        iterated != nullptr ? motion.rotation
                            : motion.rotation * best_fit_rotation(inertia, own(shapes_, member));
  }

  /// Sets `loads` to the members' part of impulses in space.
  void take_into_frames(std::span<const Vec3> impulses) const {
    for_each_member(min_threaded, [&](int m) {
      rotate(transposed(motion_of(m).rotation), body_of(m).all_of(impulses), own(loads, m));
    });
  }

  /// Tᵀ M velocities, for one member.
  [[nodiscard]] Vec3 angular_momentum_of(int member, std::span<const Vec3> velocities) const {
    Vec3 sum;
    for (std::size_t i = 0; i < arms.size(); ++i) {
      sum += cross(inertias_[member].node_moments[i], velocities[i]);
    }
    inertia.sharers.add_up(sum);
    return sum;
  }

  /// Z and S⁻¹
  void find_turn_responses() {
    for (int axis = 0; axis < 3; ++axis) {
      for_each_member(min_threaded, [&](int m) {
        rotate(cross_matrix(Mat3::identity()[axis]), inertias_[m].node_moments, own(changes, m));
      });
      step_operator->solve(changes, turn_responses_[axis]);
    }
    for_each_member(min_threaded, [&](int m) {
      const auto row = [&](int i) { return angular_momentum_of(m, own(turn_responses_[i], m)); };
      inverse_couplings_[m] = inverse(transposed({row(0), row(1), row(2)}));
    });
  }

  /// Sets `changes` to the part of the response to `impulses` that has no momenta.
  void solve_without_momenta(std::span<const Vec3> impulses) const {
    step_operator->solve(impulses, changes);
    for_each_member(min_threaded, [&](int m) {
      const auto own_changes = own(changes, m);
      const Vec3 amounts = inverse_couplings_[m] * angular_momentum_of(m, own_changes);
      for (int axis = 0; axis < 3; ++axis) {
        const auto turn = own(turn_responses_[axis], m);
        for (std::size_t i = 0; i < arms.size(); ++i) own_changes[i] -= amounts[axis] * turn[i];
      }
      inertias_[m].remove_rigid_part(own(shapes_, m), own_changes);
    });
  }

  /// The same, and adds it to the rates.
  void deform(std::span<const Vec3> impulses) {
    solve_without_momenta(impulses);
    for (std::size_t i = 0; i < rates.size(); ++i) rates[i] += changes[i];
  }

  const BodyMatrix& mass_;
  std::vector<MassProperties> inertias_;  ///< of each member as it is deformed
  std::vector<Mat3> inverse_couplings_;   ///< S⁻¹

  // Nodal, in the bodies' own frames:
  std::vector<Vec3> shapes_;                         ///< y
  std::vector<Vec3> momenta_;                        ///< M ẏ, from the last half step
  std::array<std::vector<Vec3>, 3> turn_responses_;  ///< Z
};

}  // namespace

std::unique_ptr<Batch> lagrangian_batch(const Prototype& prototype, BodyArrays& arrays, int first,
                                        int count) {
  return std::make_unique<LagrangianBatch>(prototype, arrays, first, count);
}

}  // namespace cairn
