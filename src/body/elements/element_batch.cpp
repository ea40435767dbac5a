#include "body/elements/element_batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "body/elements/lagrangian_elements.hpp"
#include "body/elements/many_products.hpp"
#include "body/iterated/iterated_operator.hpp"
#include "core/algebra/inner_product.hpp"
#include "core/error.hpp"
#include "core/rotation.hpp"
#include "linear/add_multiple.hpp"

namespace cairn {

ElementBatch::ElementBatch(const Prototype& shared, BodyArrays& arrays, int first, int count)
    : MeshBatch(shared, arrays, first, count), arms(shared.collision_shape().mesh().nodes) {
  if (shared.iterates()) {
    auto made = std::make_unique<IteratedOperator>(shared, count);
    iterated = made.get();
    step_operator = std::move(made);
  } else {
    step_operator =
        shared.is_lagrangian() ? lagrangian_operator(shared, count) : linear_operator(shared);
  }
  for (auto* nodal : {&deformations, &rates, &starting_deformations, &loads, &changes}) {
    nodal->resize(count * arms.size());
  }
  if (!shared.properties().loads.empty()) outer_forces.resize(loads.size());
  if (shared.bolt() != nullptr) tightenings_.resize(count);
  if (shared.is_lagrangian() && !shared.iterates() &&
      shared.properties().scheme == Scheme::linearly_implicit) {
    strain_energies_.resize(count);
  }
}

FeStepOperator::Failure ElementBatch::linearise_once(const StepContext& step) {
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
  const auto failure = step_operator->linearise(deformations, offsets, rates, loads);
  if (!strain_energies_.empty()) {
    internal_forces_ = loads;
    starting_rates_ = rates;
  }
  return failure;
}

void ElementBatch::find_forces(const StepContext& step, std::span<const Vec3> shapes) {
  const double h = step.length;
  const auto [failed, what] = iterated != nullptr ? iterate_forces(step) : linearise_once(step);
  if (failed >= 0) fail(failed, step.start, what);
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
  if (iterated != nullptr) {
    SolidForces found;
    (void)prototype.material_mesh().evaluate(
        iterated->solid(member).state_at(own(starting_deformations, member)), {}, found);
    std::ranges::copy(found.nodal, forces.begin());
  } else {
    prototype.elements().stiffness().multiply(own(starting_deformations, member), forces);
  }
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
void ElementBatch::count_surpluses(double h, std::span<const Vec3> swings) {
  step_operator->multiply(swings, loads);
  prototype.elements().mass().multiply(swings, changes);
  for (int m = 0; m < count(); ++m) {
    double work = 0;
    for (std::size_t node = m * arms.size(); node < (m + 1) * arms.size(); ++node) {
      work += dot(rates[node] - swings[node],
                  h * internal_forces_[node] + 2 * (loads[node] - changes[node]));
    }
    const double strain = strain_energy_of(own(deformations, m));
    arrays().surpluses[index_of(m)] +=
        strain - std::exchange(strain_energies_[m], strain) - inertia.sharers.sum(work);
  }
}

std::vector<Vec3> ElementBatch::draw_in(int member, const Vibration& vibration,
                                        const std::function<void(int, std::span<Vec3>)>& confine) {
  const auto now = own(deformations, member);
  std::vector<Vec3> drawn;
  const auto energy_at = [&](double share) {
    drawn = mean_deformation(member);
    for (std::size_t i = 0; i < arms.size(); ++i) drawn[i] -= now[i];
    confine(member, drawn);
    for (std::size_t i = 0; i < arms.size(); ++i) drawn[i] = now[i] + share * drawn[i];
    return strain_energy_of(drawn);
  };
  const double share = shed_by_strain(arrays().surpluses[index_of(member)], vibration, energy_at);
  if (share == 0) return {};
  strain_energies_[member] = energy_at(share);
  return drawn;
}

bool ElementBatch::calm_vibrations(double h,
                                   const std::function<void(int, std::span<Vec3>)>& confine) {
  if (count() == 0 || (strain_energies_.empty() && iterated == nullptr)) return false;
  const std::vector<Vec3>& before = iterated != nullptr ? unstepped_.rates : starting_rates_;
  std::vector<Vec3> swings(rates.size());  // δ
  for (std::size_t i = 0; i < rates.size(); ++i) swings[i] = 0.5 * (rates[i] - before[i]);
  if (iterated == nullptr) count_surpluses(h, swings);
  for (int m = 0; m < count(); ++m) confine(m, own(swings, m));
  prototype.elements().mass().multiply(swings, changes);
  prototype.elements().mass().multiply(rates, loads);
  bool has_changed = false;
  for (int m = 0; m < count(); ++m) {
    std::array forms{inner_product(own(rates, m), own(loads, m)),
                     inner_product(own(changes, m), own(rates, m)),
                     inner_product(own(changes, m), own(swings, m))};
    inertia.sharers.add_up(forms);
    const double strain = iterated != nullptr
                              ? inertia.sharers.sum(iterated->solid(m).forces().energy)
                              : strain_energies_[m];
    const Vibration vibration{strain + forms[0] / 2, forms[1], forms[2]};
    const double of_rate = shed_by_rate(arrays().surpluses[index_of(m)], vibration);
    // The history of one that iterates is already that of its deformation.
    const std::vector<Vec3> drawn =
        iterated == nullptr ? draw_in(m, vibration, confine) : std::vector<Vec3>();
    if (of_rate == 0 && !inertia.sharers.any(!drawn.empty())) continue;
    has_changed = true;
    const auto shifts = body_of(m).all_of(arrays().shifts);
    for (std::size_t i = 0, node = m * arms.size(); i < arms.size(); ++i, ++node) {
      const Vec3 place = drawn.empty() ? deformations[node] : drawn[i];
      shifts[i] =
          motion_of(m).rotation * (place - deformations[node] - of_rate * h / 2 * swings[node]);
      rates[node] -= of_rate * swings[node];
      deformations[node] = place;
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
  if (iterated != nullptr) return iterated->expect_contacts(body.member, body.surface_of(used));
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

std::vector<Vec3> ElementBatch::stressed_deformation(int member) const {
  if (iterated == nullptr) return mean_deformation(member);
  return {own(deformations, member).begin(), own(deformations, member).end()};
}

double ElementBatch::small_strain(int member) const {
  return prototype.is_lagrangian()
             ? 0
             : prototype.elements().greatest_strain(own(starting_deformations, member));
}

std::vector<Mat3> ElementBatch::stresses(int member, double /*h*/) const {
  return step_operator->element_stresses(member, stressed_deformation(member),
                                         motion_of(member).rotation);
}

std::vector<Mat3> ElementBatch::nodal_stresses(int member, double /*h*/) const {
  return step_operator->nodal_stresses(member, stressed_deformation(member),
                                       motion_of(member).rotation);
}

std::vector<Vec3> ElementBatch::pack(int member) const {
  std::vector<Vec3> state;
  for (const auto* nodal : {&deformations, &rates, &starting_deformations}) {
    const auto part = own(*nodal, member);
    state.insert(state.end(), part.begin(), part.end());
  }
  if (!tightenings_.empty())
    std::ranges::copy(tightenings_[member].packed(), std::back_inserter(state));
  if (iterated != nullptr) iterated->solid(member).pack(state);
  return state;
}

void ElementBatch::unpack(int member, std::span<const Vec3> state) {
  for (auto* nodal : {&deformations, &rates, &starting_deformations}) {
    std::ranges::copy(state.first(arms.size()), own(*nodal, member).begin());
    state = state.subspan(arms.size());
  }
  if (!tightenings_.empty()) {
    tightenings_[member] = Tightening::of(state);
    state = state.subspan(tightenings_[member].packed().size());
  }
  if (iterated != nullptr) iterated->solid(member).unpack(state, own(deformations, member));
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
