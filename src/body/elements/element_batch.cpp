#include "body/elements/element_batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "body/elements/lagrangian_elements.hpp"
#include "body/elements/many_products.hpp"
#include "body/surplus.hpp"
#include "core/algebra/inner_product.hpp"
#include "core/error.hpp"
#include "core/rotation.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {

ElementBatch::ElementBatch(const Prototype& shared, BodyArrays& arrays, int first, int count)
    : MeshBatch(shared, arrays, first, count),
      arms(shared.collision_shape().mesh().nodes),
      step_operator(shared.is_lagrangian() ? lagrangian_operator(shared, count)
                                           : linear_operator(shared)) {
  for (auto* nodal : {&deformations, &rates, &starting_deformations, &loads, &changes}) {
    nodal->resize(count * arms.size());
  }
  if (!shared.properties().loads.empty()) outer_forces.resize(loads.size());
  if (shared.bolt() != nullptr) tightenings_.resize(count);
  if (shared.is_lagrangian() && shared.properties().scheme == Scheme::linearly_implicit) {
    strain_energies_.resize(count);
  }
}

void ElementBatch::find_forces(const StepContext& step, std::span<const Vec3> shapes) {
  const double h = step.length;
  const double time = step.start;
  // A mode that is too fast for the step overshoots far at the half step, so a stress that is not
  // linear is expanded about where the last step's mean rate would lead. In resolved motion that is
  // the half step, but for a term in h².
  std::vector<Vec3> offsets(strain_energies_.empty() || time == 0 || step.is_static ? 0
                                                                                    : rates.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const Vec3 start = deformations[i] - h / 2 * rates[i];
    offsets[i] = h / 2 * rates[i] - 0.5 * (start - starting_deformations[i]);
  }
  const auto [failed, what] = step_operator->linearise(deformations, offsets, rates, loads);
  if (failed >= 0) fail(failed, time, what);
  if (!strain_energies_.empty()) {
    internal_forces_ = loads;
    starting_rates_ = rates;
  }
  for_each_member(min_threaded, [&](int m) {
    for (std::size_t node = m * arms.size(); node < (m + 1) * arms.size(); ++node) {
      loads[node] = -loads[node];
      starting_deformations[node] = deformations[node] - h / 2 * rates[node];
    }
    if (prototype.properties().loads.empty()) return;
    const RigidMotion& motion = motion_of(m);
    const auto applied = own(outer_forces, m);
    std::ranges::fill(applied, Vec3{});
    prototype.applied_loads().add_forces(step, {motion.rotation, motion.centre},
                                         own(shapes, shapes.size() == arms.size() ? 0 : m), applied,
                                         arrays().resultants[index_of(m)]);
    for (std::size_t i = 0; i < arms.size(); ++i) own(loads, m)[i] += applied[i];
    rotate(motion.rotation, applied, applied);
  });
  for (int m = 0; m < std::ssize(tightenings_); ++m) find_tension(m);
}

double ElementBatch::find_tension(int member) {
  const Bolt& bolt = *prototype.bolt();
  const auto forces = own(changes, member);
  prototype.elements().stiffness().multiply(own(starting_deformations, member), forces);
  const double tension = inner_product(bolt.jump(), forces);
  arrays().resultants[index_of(member)][&bolt.load() - prototype.properties().loads.data()] = {
      tension * (motion_of(member).rotation * bolt.axis())};
  return tension;
}

double ElementBatch::tighten_bolts(const StepContext& step, double tolerance) {
  const Bolt* bolt = prototype.bolt();
  if (bolt == nullptr || !bolt->is_turned_in(step)) return 0;
  const double wanted = bolt->load().pressure * bolt->load().signal.value(step.end);
  double greatest = 0;
  for (int m = 0; m < count(); ++m) {
    const double tension = find_tension(m);
    const double misfit =
        std::abs(wanted - tension) / std::max(std::abs(wanted), 1e-3 * bolt->load().pressure);
    greatest = std::max(greatest, misfit);
    if (misfit <= tolerance) {
      tightenings_[m].last_change = 0;
      continue;
    }
    add_multiple(bolt->tighten(tension, wanted, tightenings_[m]), bolt->jump(),
                 own(deformations, m));
  }
  return greatest;
}

void ElementBatch::shorten(int member, const Mat3& rotation) const {
  if (tightenings_.empty()) return;
  const auto positions = body_of(member).all_of(arrays().positions);
  for (std::size_t i = 0; i < arms.size(); ++i)
    positions[i] -= tightenings_[member].shortening * (rotation * prototype.bolt()->jump()[i]);
}

void ElementBatch::scale_rates(int member, double share) {
  for (Vec3& rate : own(rates, member)) rate = share * rate;
}

void ElementBatch::forget_last_step() {
  starting_deformations = deformations;
  for (int m = 0; m < std::ssize(strain_energies_); ++m)
    strain_energies_[m] = strain_energy_of(own(deformations, m));
  for (int m = 0; m < std::ssize(tightenings_); ++m) find_tension(m);
}

void ElementBatch::take_applied_momenta(int member, double h) {
  RigidMotion& motion = motion_of(member);
  const std::vector<BodyLoad>& applied = prototype.properties().loads;
  for (std::size_t l = 0; l < applied.size(); ++l) {
    if (applied[l].kind == BodyLoad::Kind::pretension) continue;  // it is within the body
    const auto& [force, moment] = arrays().resultants[index_of(member)][l];
    motion.velocity += h / inertia.mass * force;
    motion.angular_momentum += h * (moment - cross(motion.centre, force));
  }
}

void ElementBatch::set_free_velocities(int member, double h, const Vec3& spin,
                                       std::span<const Vec3> shape) {
  const RigidMotion motion = motion_of(member);
  const auto free = body_of(member).all_of(arrays().free_velocities);
  const auto arcs = body_of(member).all_of(arrays().arcs);
  const auto own_rates = own(rates, member);
  const Mat3 turning = cross_matrix(spin);
  const Mat3 arc = h / 2 * (motion.rotation * turning * turning);
  for (std::size_t i = 0; i < shape.size(); ++i) {
    arcs[i] = arc * shape[i];
    free[i] = motion.velocity + motion.rotation * (turning * shape[i] + own_rates[i]) + arcs[i];
  }
}

/// With the mean rate ū and δ = u − ū, the step took the internal force to be
/// f + 2 (A − M) δ / h, for its value f at the half step.
bool ElementBatch::calm_vibrations(double h,
                                   const std::function<void(int, std::span<Vec3>)>& confine) {
  if (strain_energies_.empty()) return false;
  const BodyMatrix& mass = prototype.elements().mass();
  std::vector<Vec3> swings(rates.size());  // δ
  for (std::size_t i = 0; i < rates.size(); ++i) swings[i] = 0.5 * (rates[i] - starting_rates_[i]);
  step_operator->multiply(swings, loads);
  mass.multiply(swings, changes);
  std::vector<double> works(count());
  for (int m = 0; m < count(); ++m) {
    for (std::size_t node = m * arms.size(); node < (m + 1) * arms.size(); ++node) {
      works[m] += dot(rates[node] - swings[node],
                      h * internal_forces_[node] + 2 * (loads[node] - changes[node]));
    }
    confine(m, own(swings, m));
  }
  mass.multiply(swings, changes);
  mass.multiply(rates, loads);
  bool has_changed = false;
  for (int m = 0; m < count(); ++m) {
    const double strain = strain_energy_of(own(deformations, m));
    double& surplus = arrays().surpluses[index_of(m)];
    surplus += strain - std::exchange(strain_energies_[m], strain) - inertia.sharers.sum(works[m]);
    std::array forms{inner_product(own(rates, m), own(loads, m)),
                     inner_product(own(changes, m), own(rates, m)),
                     inner_product(own(changes, m), own(swings, m))};
    inertia.sharers.add_up(forms);
    const Vibration vibration{strain + forms[0] / 2, forms[1], forms[2]};
    const double of_rate = shed_by_rate(surplus, vibration);
    for (std::size_t i = 0; i < arms.size(); ++i) own(rates, m)[i] -= of_rate * own(swings, m)[i];

    std::vector<Vec3> drawn;
    const auto draw_in = [&](double share) {
      drawn = mean_deformation(m);
      for (std::size_t i = 0; i < arms.size(); ++i) drawn[i] -= own(deformations, m)[i];
      confine(m, drawn);
      for (std::size_t i = 0; i < arms.size(); ++i)
        drawn[i] = own(deformations, m)[i] + share * drawn[i];
      return strain_energy_of(drawn);
    };
    const double of_strain = shed_by_strain(surplus, vibration, draw_in);
    if (of_rate == 0 && of_strain == 0) continue;
    has_changed = true;
    strain_energies_[m] = draw_in(of_strain);
    const auto shifts = body_of(m).all_of(arrays().shifts);
    for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
      shifts[i] =
          motion_of(m).rotation * (drawn[i] - deformations[node] - of_rate * h / 2 * swings[node]);
      deformations[node] = drawn[i];
    }
  }
  if (has_changed) place();
  return has_changed;
}

void ElementBatch::fail(int member, double time, std::string_view what) const {
  throw RunError(fmt::format("at time {:g}, body {} {}.", time, body_of(member).identity.id, what));
}

void ElementBatch::expect_contacts(const Body& body, std::span<const char> used) {
  prototype.elements().compliance().expect_contacts(body.surface_of(used));
  if (prototype.is_lagrangian() || prototype.contact_node_count() < min_nodes_to_condense) return;
  if (body.member >= std::ssize(in_contact_)) in_contact_.resize(body.member + 1);
  in_contact_[body.member].expect(body.surface_of(used), prototype.elements().compliance(),
                                  prototype.elements().version());
}

bool ElementBatch::respond_at_contacts(std::span<Vec3> nodal) const {
  // The shared product reads its matrix once for many bodies.
  constexpr double sharing_gain = 8;
  if (std::ssize(in_contact_) < count()) return false;
  double blocks = 0;
  for (int m = 0; m < count(); ++m) blocks += std::pow(in_contact_[m].nodes().size(), 2);
  const double shared = std::pow(prototype.elements().compliance().nodes_at_hand(), 2);
  if (sharing_gain * blocks > count() * shared) return false;
  for_each_member(min_threaded, [&](int m) {
    in_contact_[m].prepare();
    in_contact_[m].respond(arrays().rotations[index_of(m)], body_of(m).surface_of(nodal));
  });
  return true;
}

BodyEnergies ElementBatch::energies() const {
  if (count() == 0) return {};
  return {quadratic_form(prototype.elements().mass(), part_of(arrays().velocities)),
          step_operator->strain_energy(deformations)};
}

double ElementBatch::damping_loss(double h) const {
  return count() == 0 ? 0 : step_operator->damping_form(starting_deformations, deformations) / h;
}

double ElementBatch::load_power(std::span<const Vec3> velocities) const {
  return inner_product(outer_forces, part_of(velocities));
}

std::vector<Vec3> ElementBatch::mean_deformation(int member) const {
  std::vector<Vec3> mean(arms.size());
  std::ranges::transform(own(starting_deformations, member), own(deformations, member),
                         mean.begin(), [](const Vec3& a, const Vec3& b) { return 0.5 * (a + b); });
  return mean;
}

std::vector<Mat3> ElementBatch::stresses(int member, double /*h*/) const {
  return step_operator->element_stresses(mean_deformation(member), motion_of(member).rotation);
}

std::vector<Mat3> ElementBatch::nodal_stresses(int member, double /*h*/) const {
  return step_operator->nodal_stresses(mean_deformation(member), motion_of(member).rotation);
}

std::vector<Vec3> ElementBatch::pack(int member) const {
  std::vector<Vec3> state;
  for (const auto* nodal : {&deformations, &rates, &starting_deformations}) {
    const auto part = own(*nodal, member);
    state.insert(state.end(), part.begin(), part.end());
  }
  if (!tightenings_.empty())
    std::ranges::copy(tightenings_[member].packed(), std::back_inserter(state));
  return state;
}

void ElementBatch::unpack(int member, std::span<const Vec3> state) {
  for (auto* nodal : {&deformations, &rates, &starting_deformations}) {
    std::ranges::copy(state.first(arms.size()), own(*nodal, member).begin());
    state = state.subspan(arms.size());
  }
  if (!tightenings_.empty()) tightenings_[member] = Tightening::of(state);
  if (strain_energies_.empty()) return;
  strain_energies_[member] = strain_energy_of(own(deformations, member));
}

double ElementBatch::strain_energy_of(std::span<const Vec3> deformation) const {
  return inertia.sharers.sum(prototype.lagrangian_elements().strain_energy(deformation));
}

Mat3 best_fit_rotation(const MassProperties& inertia, std::span<const Vec3> positions) {
  Mat3 moments;  // ∫ ρ x Xᵀ
  const Vec3 origin = inertia.sharers.exist() ? Vec3{} : positions[0];
  for (std::size_t i = 0; i < positions.size(); ++i) {
    moments += outer(positions[i] - origin, inertia.node_moments[i]);
  }
  inertia.sharers.add_up(moments);
  // A body that is rolled up fits no rotation well.
  if (determinant(moments) <= 0) return Mat3::identity();
  return polar_rotation(1 / frobenius_norm(moments) * moments);
}

}  // namespace cairn
