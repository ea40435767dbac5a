#pragma once

#include <memory>
#include <vector>

#include "body/elements/step_operator.hpp"
#include "body/iterated/iterated_solid.hpp"

namespace cairn {

/// The forces and the matrices of finite-element bodies that iterate. Each has its own factors of A
/// and its own compliance at its contacts, but for one that is elastic at small strain, which takes
/// the prototype's.
class IteratedOperator final : public FeStepOperator {
 public:
  IteratedOperator(const Prototype& prototype, int count);

  /// About each solid's guess, for a step that would end at `displacements`. It takes no offsets or
  /// rates.
  [[nodiscard]] Failure linearise(std::span<const Vec3> displacements,
                                  std::span<const Vec3> offsets, std::span<const Vec3> rates,
                                  std::span<Vec3> forces) override;

  void solve(std::span<const Vec3> impulses, std::span<Vec3> changes) const override;
  void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> changes) const override;
  void multiply(std::span<const Vec3> changes, std::span<Vec3> impulses) const override;

  /// That of IteratedSolid::forces().
  [[nodiscard]] double strain_energy(std::span<const Vec3> displacements) const override;
  /// Zero, as it is in each solid's MaterialWork.
  [[nodiscard]] double damping_form(std::span<const Vec3> /*start*/,
                                    std::span<const Vec3> /*end*/) const override {
    return 0;
  }
  [[nodiscard]] std::vector<Mat3> element_stresses(int member, std::span<const Vec3> displacements,
                                                   const Mat3& rotation) const override;
  [[nodiscard]] std::vector<Mat3> nodal_stresses(int member, std::span<const Vec3> displacements,
                                                 const Mat3& rotation) const override;

  [[nodiscard]] IteratedSolid& solid(int member) { return members_[member].solid; }
  /// See Compliance::expect_contacts(). It holds for the member's later linearisations too.
  void expect_contacts(int member, std::span<const char> used);
  /// Null, or empty, where the prototype's holds. A ghost's does.
  [[nodiscard]] const Compliance* own_compliance(int member) const {
    return member < std::ssize(members_) ? members_[member].compliance.get() : nullptr;
  }
  [[nodiscard]] std::span<const double> own_matrix(int member) const {
    return own_compliance(member) != nullptr ? members_[member].values : std::span<const double>();
  }

 private:
  struct Member {
    IteratedSolid solid;
    std::vector<double> values{};  ///< of A
    std::vector<char> held{};      ///< that the factors are made for
    std::shared_ptr<Cholesky> factors{};
    std::unique_ptr<Compliance> compliance{};
    std::vector<char> used{};
  };

  [[nodiscard]] const char* linearise(Member& member, std::span<const Vec3> coasted,
                                      std::span<Vec3> forces) const;
  [[nodiscard]] bool factorise(Member& member) const;
  [[nodiscard]] const Compliance& compliance_of(int member) const;
  template <class Vector>
  [[nodiscard]] std::span<Vector> own(std::span<Vector> nodal, int member) const {
    return nodal.subspan(member * mesh_.node_count(), mesh_.node_count());
  }

  const Prototype& prototype_;
  const MaterialMesh& mesh_;
  MultigridSolver* multigrid_;  ///< of a split body, in place of factors
  std::vector<Member> members_;
};

}  // namespace cairn
