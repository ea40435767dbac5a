#include "body/iterated/iterated_operator.hpp"

#include <algorithm>

#include "core/threads.hpp"
#include "linear/multigrid_solver.hpp"

namespace cairn {

IteratedOperator::IteratedOperator(const Prototype& prototype, int count)
    : prototype_(prototype), mesh_(prototype.material_mesh()), multigrid_(prototype.multigrid()) {
  members_.reserve(count);
  for (int m = 0; m < count; ++m) members_.push_back({{mesh_, prototype.inertia().sharers}});
}

bool IteratedOperator::factorise(Member& member) const {
  std::vector<double> values(member.solid.tangent().begin(), member.solid.tangent().end());
  prototype_.elements().add_mass_to(values);
  const auto held = prototype_.supports().held();
  const bool holds_others = !std::ranges::equal(member.held, held);
  member.held.assign(held.begin(), held.end());
  const BodyPattern& pattern = mesh_.pattern();
  const CollisionShape& shape = prototype_.collision_shape();

  if (multigrid_ != nullptr) {
    if (!prototype_.inertia().sharers.any(holds_others || values != member.values)) return true;
    member.values = std::move(values);
    std::vector<Vec3> places = shape.mesh().nodes;
    for (std::size_t i = 0; i < places.size() && prototype_.is_lagrangian(); ++i)
      places[i] += member.solid.guess()[i];
    const bool is_definite =
        multigrid_->assign({pattern.row_starts, pattern.columns, member.values}, places) &&
        (!prototype_.is_lagrangian() || multigrid_->seems_positive_definite());
    if (!is_definite) member.values.clear();
    return is_definite;
  }

  member.values = std::move(values);
  if (!member.factors || holds_others)
    member.factors = make_cholesky(pattern.row_starts, pattern.columns, held, shape.mesh().nodes);
  if (!member.factors->factorise(member.values)) return false;
  member.compliance = sparse_compliance(member.factors, mesh_.node_count(), shape.surface());
  if (!member.used.empty()) member.compliance->expect_contacts(member.used);
  return true;
}

const char* IteratedOperator::linearise(Member& member, std::span<const Vec3> coasted,
                                        std::span<Vec3> forces) const {
  member.compliance.reset();
  const char* fault = member.solid.linearise(
      coasted, [&](std::span<const double> /*tangent*/) { return factorise(member); }, forces);
  // A piece has no matrix of the prototype's to fall back on.
  if (fault == nullptr && multigrid_ != nullptr && member.solid.is_elastic() && !factorise(member))
    return IteratedSolid::indefinite;
  return fault;
}

FeStepOperator::Failure IteratedOperator::linearise(std::span<const Vec3> displacements,
                                                    std::span<const Vec3> /*offsets*/,
                                                    std::span<const Vec3> /*rates*/,
                                                    std::span<Vec3> forces) {
  std::vector<const char*> faults(members_.size());
  for_each_index(std::ssize(members_), 2, [&](int m) {
    faults[m] = linearise(members_[m], own(displacements, m), own(forces, m));
  });
  const auto fault = std::ranges::find_if(faults, [](const char* one) { return one != nullptr; });
  return fault == faults.end() ? Failure{}
                               : Failure{static_cast<int>(fault - faults.begin()), *fault};
}

void IteratedOperator::expect_contacts(int member, std::span<const char> used) {
  if (member >= std::ssize(members_)) return;
  members_[member].used.assign(used.begin(), used.end());
  if (members_[member].compliance) members_[member].compliance->expect_contacts(used);
}

const Compliance& IteratedOperator::compliance_of(int member) const {
  return members_[member].compliance ? *members_[member].compliance : prototype_.compliance();
}

void IteratedOperator::solve(std::span<const Vec3> impulses, std::span<Vec3> changes) const {
  if (multigrid_ != nullptr) return multigrid_->solve(impulses, changes);
  for (int m = 0; m < std::ssize(members_); ++m)
    compliance_of(m).solve(own(impulses, m), own(changes, m));
}

void IteratedOperator::solve_on_surface(std::span<const Vec3> impulses,
                                        std::span<Vec3> changes) const {
  if (multigrid_ != nullptr) return solve(impulses, changes);
  for (int m = 0; m < std::ssize(members_); ++m)
    compliance_of(m).solve_on_surface(own(impulses, m), own(changes, m));
}

void IteratedOperator::multiply(std::span<const Vec3> changes, std::span<Vec3> impulses) const {
  std::vector<Vec3> momenta(changes.size());
  prototype_.elements().mass().multiply(changes, momenta);
  for (int m = 0; m < std::ssize(members_); ++m)
    mesh_.pattern().multiply(members_[m].solid.tangent(), own(changes, m), own(impulses, m));
  for (std::size_t i = 0; i < momenta.size(); ++i) impulses[i] += momenta[i];
}

double IteratedOperator::strain_energy(std::span<const Vec3> /*displacements*/) const {
  double sum = 0;
  for (const Member& member : members_) sum += member.solid.forces().energy;
  return sum;
}

std::vector<Mat3> IteratedOperator::element_stresses(int member,
                                                     std::span<const Vec3> displacements,
                                                     const Mat3& rotation) const {
  return turned(members_[member].solid.stresses_at(displacements).in_elements, rotation);
}

std::vector<Mat3> IteratedOperator::nodal_stresses(int member, std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const {
  return turned(members_[member].solid.stresses_at(displacements).at_nodes, rotation);
}

}  // namespace cairn
