#include "body/elements/many_products.hpp"
#include "body/elements/step_operator.hpp"
#include "linear/multigrid_solver.hpp"

namespace cairn {
namespace {

class LinearOperator final : public FeStepOperator {
 public:
  explicit LinearOperator(const Prototype& prototype)
      : model_(prototype.elements()), multigrid_(prototype.multigrid()) {}

  Failure linearise(std::span<const Vec3> displacements, std::span<const Vec3> /*offsets*/,
                    std::span<const Vec3> rates, std::span<Vec3> forces) override {
    model_.internal_force(displacements, rates, forces);
    return {};
  }

  void solve(std::span<const Vec3> impulses, std::span<Vec3> changes) const override {
    if (multigrid_ != nullptr) return multigrid_->solve(impulses, changes);
    model_.compliance().solve(impulses, changes);
  }

  void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> changes) const override {
    if (multigrid_ != nullptr) return solve(impulses, changes);
    model_.compliance().solve_on_surface(impulses, changes);
  }

  void multiply(std::span<const Vec3> changes, std::span<Vec3> impulses) const override {
    model_.step_matrix().multiply(changes, impulses);
  }

  [[nodiscard]] double strain_energy(std::span<const Vec3> displacements) const override {
    return quadratic_form(model_.stiffness(), displacements);
  }

  [[nodiscard]] double damping_form(std::span<const Vec3> start,
                                    std::span<const Vec3> end) const override {
    const auto [matrix, factor] = model_.damping();
    if (factor == 0) return 0;
    changes_.resize(end.size());
    for (std::size_t i = 0; i < end.size(); ++i) changes_[i] = end[i] - start[i];
    return 2 * factor * quadratic_form(matrix, changes_);
  }

  [[nodiscard]] std::vector<Mat3> element_stresses(int /*member*/,
                                                   std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const override {
    return model_.element_stresses(displacements, rotation);
  }

  [[nodiscard]] std::vector<Mat3> nodal_stresses(int /*member*/,
                                                 std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const override {
    return model_.nodal_stresses(displacements, rotation);
  }

 private:
  const ElementModel& model_;
  MultigridSolver* multigrid_;         ///< of a split body, in place of factors
  mutable std::vector<Vec3> changes_;  ///< scratch
};

}  // namespace

std::unique_ptr<FeStepOperator> linear_operator(const Prototype& prototype) {
  return std::make_unique<LinearOperator>(prototype);
}

}  // namespace cairn
