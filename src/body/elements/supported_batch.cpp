#include "body/elements/supported_batch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "body/elements/element_batch.hpp"

namespace cairn {
namespace {

/// In radians. Hooke's law takes this turn for a swelling of 4.5%.
constexpr double largest_linear_turn = 0.3;

class SupportedBatch final : public ElementBatch {
 public:
  SupportedBatch(const Prototype& shared, BodyArrays& arrays, int first, int count)
      : ElementBatch(shared, arrays, first, count),
        supports_(shared.supports()),
        origins_(count),
        spins_(count),
        inverse_inertias_(count),
        shapes_(loads.size()),
        step_impulses_(loads.size()),
        step_changes_(loads.size()) {}

  void start(int member, double h) override {
    const RigidMotion& motion = motion_of(member);
    origins_[member] = motion.centre;
    const Twist twist{motion.velocity, motion.own_spin(inertia.inverse_inertia)};
    std::ranges::transform(arms, own(rates, member).begin(),
                           [&](const Vec3& arm) { return twist.at(arm); });
    supports_.prescribe(0, h / 2, h / 2, own(rates, member));
  }

  void advance(double duration) override {
    for (std::size_t i = 0; i < rates.size(); ++i) deformations[i] += duration * rates[i];
    place();
  }

  void place() override {
    if (count() == 0) return;
    for_each_member(min_threaded, [&](int m) { place_nodes(m); });
    if (prototype.is_lagrangian()) prototype.elements().mass().multiply(shapes_, changes);
    for_each_member(min_threaded, [&](int m) {
      find_spin(m, prototype.is_lagrangian() ? own(changes, m) : std::span(inertia.node_moments));
    });
  }

  void compute_free_velocity(const StepContext& step) override {
    if (count() == 0) return;
    const double h = step.length;
    const double time = step.start;
    if (!prototype.is_lagrangian()) check_turns(time);
    find_forces(step, shapes_);
    // The supports move from this half step to the next, or over a static increment.
    const double from = step.is_static ? time : time + h / 2;
    const double to = !step.is_static ? time + 3 * h / 2 : step.is_driven ? step.end : time;
    for_each_member(min_threaded, [&](int m) {
      std::ranges::copy(own(rates, m), own(step_changes_, m).begin());
      supports_.prescribe(from, to, step.is_static ? h : to - from, own(step_changes_, m));
      for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
        step_changes_[node] -= rates[node];
        step_impulses_[node] = h * (loads[node] + inertia.node_masses[i] * step.gravity);
      }
    });
    for (int m = 0; m < count(); ++m) spread_push(m);

    loads = step_impulses_;
    if (std::ranges::any_of(step_changes_, [](const Vec3& change) { return change != Vec3{}; })) {
      step_operator->multiply(step_changes_, changes);
      for (std::size_t i = 0; i < loads.size(); ++i) loads[i] -= changes[i];
    }
    step_operator->solve(loads, changes);
    const auto free = part_of(arrays().free_velocities);
    for (std::size_t i = 0; i < loads.size(); ++i) {
      step_changes_[i] += changes[i];
      free[i] = rates[i] + step_changes_[i];
    }
  }

  void apply_inverse(Response response, std::span<Vec3> nodal) const override {
    if (count() == 0) return;
    if (response == Response::elastic) step_operator->solve_on_surface(part_of(nodal), changes);
    for_each_member(min_threaded, [&](int m) {
      const auto surface = body_of(m).surface_of(nodal);
      if (response == Response::elastic) {
        std::ranges::copy(own(changes, m).first(surface.size()), surface.begin());
      } else {
        std::ranges::fill(surface, rigid_response(body_of(m), nodal).velocity);
      }
    });
  }

  void apply(std::span<const Vec3> impulses, double h) override {
    if (count() == 0) return;
    const auto contact = part_of(impulses);
    step_operator->solve(contact, changes);
    for (std::size_t i = 0; i < rates.size(); ++i) {
      step_changes_[i] += changes[i];
      rates[i] += step_changes_[i];
    }
    step_operator->multiply(step_changes_, loads);
    for (std::size_t i = 0; i < loads.size(); ++i) {
      loads[i] = (loads[i] - step_impulses_[i] - contact[i]) / h;
    }
    for_each_member(min_threaded, [&](int m) {
      supports_.sum_reactions(motion_of(m).centre, own(shapes_, m), own(loads, m),
                              arrays().resultants[index_of(m)]);
      const auto reactions = flat_view(own(loads, m));
      for (std::size_t i = 0; i < reactions.size(); ++i) {
        if (supports_.held()[i] != 0) flat(own(outer_forces, m))[i] += reactions[i];
      }
    });
  }

  bool shed_surpluses(double h) override {
    const auto without_held = [&](int /*member*/, std::span<Vec3> change) {
      for (std::size_t i = 0; i < 3 * change.size(); ++i) {
        if (supports_.held()[i] != 0) flat(change)[i] = 0;
      }
    };
    return calm_vibrations(h, without_held);
  }

  /// It may shift along the axes that no support holds, and does not turn.
  [[nodiscard]] Twist rigid_response(const Body& body,
                                     std::span<const Vec3> impulses) const override {
    Vec3 total;
    for (const Vec3& impulse : body.surface_of(impulses)) total += impulse;
    inertia.sharers.add_up(total);
    return {Mat3::diagonal(supports_.free_axes()) * total / inertia.mass};
  }

  void displace(int member, const Twist& twist, double h) override {
    origins_[member] += h * twist.velocity;
  }

  [[nodiscard]] Vec3 spin(int member) const override { return spins_[member]; }

  [[nodiscard]] std::vector<Vec3> pack(int member) const override {
    std::vector<Vec3> state = ElementBatch::pack(member);
    state.push_back(origins_[member]);
    return state;
  }

  void unpack(int member, std::span<const Vec3> state) override {
    ElementBatch::unpack(member, state);
    origins_[member] = state.back();
  }

 private:
  void find_rate_changes(std::span<const Vec3> impulses) const override {
    step_operator->solve(part_of(impulses), changes);
    for (std::size_t i = 0; i < changes.size(); ++i) changes[i] += step_changes_[i];
  }

  void place_nodes(int member) {
    const auto positions = body_of(member).all_of(arrays().positions);
    const auto velocities = body_of(member).all_of(arrays().velocities);
    const auto own_deformations = own(deformations, member);
    Vec3 shift;
    Vec3 velocity;
    for (std::size_t i = 0; i < arms.size(); ++i) {
      positions[i] = origins_[member] + arms[i] + own_deformations[i];
      velocities[i] = own(rates, member)[i];
      shift += inertia.node_masses[i] / inertia.mass * own_deformations[i];
      velocity += inertia.node_masses[i] / inertia.mass * velocities[i];
    }
    shorten(member, Mat3::identity());
    inertia.sharers.add_up(shift, velocity);
    motion_of(member).centre = origins_[member] + shift;
    motion_of(member).velocity = velocity;

    const auto shape = own(shapes_, member);
    std::ranges::copy(arms, shape.begin());
    if (prototype.is_lagrangian()) {
      for (std::size_t i = 0; i < arms.size(); ++i) shape[i] += own_deformations[i] - shift;
    }
    // The compliance of a node that is held along some axes only must not turn away from them.
    const bool turns =
        prototype.is_lagrangian() && iterated == nullptr && supports_.hold_whole_nodes();
    arrays().rotations[index_of(member)] =
        turns ? best_fit_rotation(inertia, positions) : Mat3::identity();
  }

  /// `moments` is M times the member's shape.
  void find_spin(int member, std::span<const Vec3> moments) {
    Vec3 angular_momentum;
    Mat3 second_moment;
    for (std::size_t i = 0, node = member * arms.size(); i < arms.size(); ++i, ++node) {
      angular_momentum += cross(moments[i], rates[node]);
      second_moment += outer(moments[i], shapes_[node]);
    }
    inertia.sharers.add_up(angular_momentum, second_moment);
    motion_of(member).angular_momentum = angular_momentum;
    inverse_inertias_[member] = inverse(inertia_from(second_moment));
    spins_[member] = inverse_inertias_[member] * angular_momentum;
  }

  /// Adds the impulses that would give the member a rigid motion, if it were free.
  void spread_push(int member) {
    const auto [impulse, angular_impulse] = std::exchange(arrays().pushes[index_of(member)], {});
    if (impulse == Vec3{} && angular_impulse == Vec3{}) return;
    const Vec3 spin = inverse_inertias_[member] * angular_impulse;
    const auto moments = own(changes, member);
    prototype.elements().mass().multiply(own(shapes_, member), moments);
    for (std::size_t i = 0; i < arms.size(); ++i) {
      own(step_impulses_, member)[i] +=
          inertia.node_masses[i] / inertia.mass * impulse + cross(spin, moments[i]);
    }
  }

  void check_turns(double time) const {
    for (int m = 0; m < count(); ++m) {
      Vec3 moment;
      for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
        moment += cross(inertia.node_moments[i], deformations[node]);
      }
      inertia.sharers.add_up(moment);
      if (norm(inertia.inverse_inertia * moment) <= largest_linear_turn) continue;
      fail(m, time,
           "has turned by more than 0.3 radians, which is too far for a Corotational body with "
           "supports. Set its Formulation to Total Lagrangian, or hold it more firmly");
    }
  }

  const Supports& supports_;
  std::vector<Vec3> origins_;  ///< c₀ of each member
  std::vector<Vec3> spins_;
  std::vector<Mat3> inverse_inertias_;

  // Nodal:
  /// Where the forces balance, from the centre of mass. For Hooke's law that is X.
  std::vector<Vec3> shapes_;
  std::vector<Vec3> step_impulses_;  ///< h f
  std::vector<Vec3> step_changes_;   ///< Δu
};

}  // namespace

std::unique_ptr<Batch> supported_batch(const Prototype& prototype, BodyArrays& arrays, int first,
                                       int count) {
  return std::make_unique<SupportedBatch>(prototype, arrays, first, count);
}

}  // namespace cairn
