#include <algorithm>
#include <numeric>

#include "body/elements/factors/cholesky.hpp"
#include "body/elements/lagrangian_elements.hpp"
#include "body/elements/step_operator.hpp"
#include "core/threads.hpp"
#include "linear/multigrid_solver.hpp"
#include "mesh/quadrature.hpp"

namespace cairn {
namespace {

/// The nodes, over all the bodies, from which solves pay for threads.
constexpr std::size_t min_threaded_nodes = 256;

/// Whether the volume at a point where strain is sampled is not positive. Green's strain cannot
/// tell, as a mirror image has none.
bool has_inverted_element(const Mesh& mesh, std::span<const Vec3> displacements) {
  return std::ranges::any_of(mesh.elements, [&](const Element& element) {
    return std::ranges::any_of(stiffness_rule(element.type), [&](const NaturalPoint& point) {
      Mat3 jacobian;
      for (int i = 0; i < element.size(); ++i) {
        jacobian +=
            outer(mesh.nodes[element[i]] + displacements[element[i]], point.shape.gradients[i]);
      }
      return determinant(jacobian) <= 0;
    });
  });
}

class LagrangianOperator final : public FeStepOperator {
 public:
  LagrangianOperator(const Prototype& prototype, int count)
      : mesh_(prototype.collision_shape().mesh()),
        model_(prototype.elements()),
        elements_(prototype.lagrangian_elements()),
        supports_(prototype.supports()),
        sharers_(prototype.inertia().sharers),
        multigrid_(prototype.multigrid()),
        is_explicit_(prototype.properties().scheme == Scheme::fully_explicit),
        members_(count) {
    if (is_explicit_) return;
    for (Member& member : members_) member.values.resize(elements_.pattern().columns.size());
    order_factors();
  }

  Failure linearise(std::span<const Vec3> displacements, std::span<const Vec3> offsets,
                    std::span<const Vec3> rates, std::span<Vec3> forces) override {
    if (!is_explicit_ && !std::ranges::equal(held_, supports_.held())) order_factors();
    std::vector<Vec3> origins(displacements.begin(), displacements.end());
    for (std::size_t i = 0; i < offsets.size(); ++i) origins[i] -= offsets[i];
    std::vector<const char*> faults(members_.size());
    for_each_index(std::ssize(members_), 2, [&](int m) {
      faults[m] =
          linearise(members_[m], own(std::span(origins), m),
                    offsets.empty() ? offsets : own(offsets, m), own(rates, m), own(forces, m));
    });
    for (int m = 0; m < std::ssize(faults); ++m) {
      if (faults[m] != nullptr) return {m, faults[m]};
    }
    return {};
  }

  void solve(std::span<const Vec3> impulses, std::span<Vec3> changes) const override {
    if (is_explicit_) {
      model_.compliance().solve(impulses, changes);
      return;
    }
    if (multigrid_ != nullptr) return multigrid_->solve(impulses, changes);
    for_each_member([&](int m) { members_[m].factors->solve(own(impulses, m), own(changes, m)); });
  }

  void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> changes) const override {
    solve(impulses, changes);
  }

  void multiply(std::span<const Vec3> changes, std::span<Vec3> impulses) const override {
    if (is_explicit_) {
      model_.mass().multiply(changes, impulses);
      return;
    }
    for_each_member([&](int m) {
      elements_.pattern().multiply(members_[m].values, own(changes, m), own(impulses, m));
    });
  }

  [[nodiscard]] double strain_energy(std::span<const Vec3> displacements) const override {
    std::vector<double> energies(members_.size());
    for_each_member([&](int m) { energies[m] = elements_.strain_energy(own(displacements, m)); });
    return std::accumulate(energies.begin(), energies.end(), 0.0);
  }

  [[nodiscard]] double damping_form(std::span<const Vec3> start,
                                    std::span<const Vec3> end) const override {
    std::vector<double> forms(members_.size());
    for_each_member([&](int m) { forms[m] = elements_.damping_form(own(start, m), own(end, m)); });
    return std::accumulate(forms.begin(), forms.end(), 0.0);
  }

  [[nodiscard]] std::vector<Mat3> element_stresses(int /*member*/,
                                                   std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const override {
    return turned(elements_.element_stresses(displacements), rotation);
  }

  [[nodiscard]] std::vector<Mat3> nodal_stresses(int /*member*/,
                                                 std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const override {
    return turned(elements_.nodal_stresses(displacements), rotation);
  }

 private:
  /// Empty for the explicit scheme, whose A = M never changes.
  struct Member {
    std::vector<double> values;  ///< of A
    std::unique_ptr<Cholesky> factors;
  };

  void order_factors() {
    held_.assign(supports_.held().begin(), supports_.held().end());
    if (multigrid_ != nullptr) return;
    const BodyPattern& pattern = elements_.pattern();
    for (Member& member : members_)
      member.factors = make_cholesky(pattern.row_starts, pattern.columns, held_, mesh_.nodes);
  }

  template <class Vector>
  [[nodiscard]] std::span<Vector> own(std::span<Vector> nodal, int member) const {
    return nodal.subspan(member * mesh_.nodes.size(), mesh_.nodes.size());
  }

  template <class Work>
  void for_each_member(const Work& work) const {
    for_each_index(std::ssize(members_),
                   2 + min_threaded_nodes / std::max<std::size_t>(mesh_.nodes.size(), 1), work);
  }

  [[nodiscard]] bool factorise(Member& member, std::span<const Vec3> displacements) const {
    if (multigrid_ == nullptr) return member.factors->factorise(member.values);
    std::vector<Vec3> shape = mesh_.nodes;
    for (std::size_t i = 0; i < shape.size(); ++i) shape[i] += displacements[i];
    const BodyPattern& pattern = elements_.pattern();
    return multigrid_->assign({pattern.row_starts, pattern.columns, member.values}, shape) &&
           multigrid_->seems_positive_definite();
  }

  /// Returns what is wrong, or null.
  const char* linearise(Member& member, std::span<const Vec3> displacements,
                        std::span<const Vec3> offsets, std::span<const Vec3> rates,
                        std::span<Vec3> forces) const {
    if (sharers_.any(has_inverted_element(mesh_, displacements))) {
      return "has an element that is turned inside out. Its material is too soft for the loads, or "
             "they come too fast: check the units of the Young Modulus, or shorten Time/Step";
    }
    // Near buckling, a compressive stress makes A indefinite. The step is consistent without it.
    for (const auto geometric : {GeometricStiffness::included, GeometricStiffness::left_out}) {
      elements_.evaluate(displacements, rates, model_.weights(), forces, member.values, geometric,
                         offsets);
      if (is_explicit_ || factorise(member, displacements)) return nullptr;
    }
    return "has a matrix that cannot be factorised. Check the units of the materials and loads, or "
           "shorten Time/Step";
  }

  const Mesh& mesh_;
  const ElementModel& model_;
  const LagrangianElements& elements_;
  const Supports& supports_;
  std::vector<char> held_;  ///< that the factors are made for
  Sharers sharers_;
  MultigridSolver* multigrid_;  ///< of a split body, in place of factors
  bool is_explicit_;
  std::vector<Member> members_;
};

}  // namespace

std::unique_ptr<FeStepOperator> lagrangian_operator(const Prototype& prototype, int count) {
  return std::make_unique<LagrangianOperator>(prototype, count);
}

}  // namespace cairn
