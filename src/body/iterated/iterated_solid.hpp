#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "body/iterated/material_mesh.hpp"
#include "body/iterated/material_work.hpp"
#include "body/sharers.hpp"
#include "core/step_context.hpp"

namespace cairn {

/// One body's materials, and its side of Newton's method for the equilibrium of a step.
///
/// With its internal forces f₀ and f₁ at the two ends of a dynamic step, the step takes the force
///
///   (f₀ + f₁) / 2 + η (f₁ − f₀) / h
///
/// For Hooke's law that is the usual step. Damping so acts on the rate of the stress, and does not
/// resist a steady plastic flow. A static step takes f₁. Each iteration takes f₁ to be linear about
/// some displacement, the *guess*. For a piece of a split body, the functions are collective.
class IteratedSolid {
 public:
  // What may be wrong. Each follows the body's name.
  static constexpr const char* inverted =
      "has an element that is turned inside out. Check the units of its material and its loads, "
      "or give it a mesh that suits so great a deformation";
  static constexpr const char* indefinite =
      "has a matrix that cannot be factorised. Check the units of its material and its loads";

  /// Is given the matrix A − M of the step. Returns whether it has factorised A.
  using Factorise = std::function<bool(std::span<const double> tangent)>;
  /// Δᵀ M Δ for a displacement Δ.
  using Inertia = std::function<double(std::span<const Vec3> change)>;

  /// The mesh must outlive this object.
  IteratedSolid(const MaterialMesh& mesh, Sharers sharers);

  /// Of a step whose displacements at the start and before the last one are given. In a static
  /// step only the first counts.
  void begin(const StepContext& step, StepWeights weights, double temperature,
             std::span<const Vec3> start, std::span<const Vec3> before);

  /// Linearises about the guess, and sets `forces` to those that the step would take if it ended at
  /// `coasted`. Returns what is wrong, or null. With small strains that are elastic throughout, A
  /// is that of the undeformed body, and `factorise` is not called.
  [[nodiscard]] const char* linearise(std::span<const Vec3> coasted, const Factorise& factorise,
                                      std::span<Vec3> forces);
  [[nodiscard]] std::span<const Vec3> guess() const { return guess_; }
  [[nodiscard]] bool is_elastic() const { return is_elastic_; }
  /// A − M, of the last linearisation.
  [[nodiscard]] std::span<const double> tangent() const { return tangent_; }

  /// For the displacements at which the linearised step ends. The guess moves that share there.
  StepReview review(std::span<const Vec3> end, const Inertia& inertia);

  /// Makes these displacements, and the history that they leave, the start of the next step.
  /// Returns false if an element is inside out.
  [[nodiscard]] bool commit(std::span<const Vec3> end);
  /// Of the last commit(), on this rank.
  [[nodiscard]] const MaterialWork& work() const { return work_; }

  [[nodiscard]] SolidState state_at(std::span<const Vec3> displacements) const {
    return {displacements, next_temperature_, history_};
  }
  /// It keeps the last, as each picture and each probe asks for them.
  [[nodiscard]] const MaterialMesh::Stresses& stresses_at(
      std::span<const Vec3> displacements) const;
  /// At the end of the last step, or at the guess of a static one.
  [[nodiscard]] const SolidForces& forces() const { return is_trying_statics_ ? guessed_ : rest_; }

  /// About the force that the stress passes through the body, at the last linearisation.
  [[nodiscard]] double force_scale() const { return force_scale_; }
  [[nodiscard]] std::vector<double> plastic_strains() const {
    return mesh_->plastic_strains(history_);
  }

  /// Appends the temperature as one vector, and then the history of a body that may yield.
  void pack(std::vector<Vec3>& state) const;
  /// From the front of `state`, for a body that is at these displacements.
  void unpack(std::span<const Vec3> state, std::span<const Vec3> displacements);

 private:
  /// The step's force, but for that of its start.
  [[nodiscard]] Vec3 taken(const SolidForces& forces, int node) const;
  [[nodiscard]] double taken_along(const SolidForces& forces, std::span<const Vec3> change) const;
  /// The derivative of taken() at the guess, times `change`.
  [[nodiscard]] std::vector<Vec3> stiffness_times(std::span<const Vec3> change) const;
  /// Returns false if an element is inside out, on any rank.
  [[nodiscard]] bool evaluate(std::span<const Vec3> displacements,
                              const MaterialMesh::Request& request, SolidForces& forces) const;
  [[nodiscard]] bool evaluate_along(std::span<const Vec3> change, double share, bool dilatation,
                                    SolidForces& forces) const;
  [[nodiscard]] double search_line(std::span<const Vec3> change, double share, double descent,
                                   double inertia) const;
  void come_to_rest(std::span<const Vec3> displacements);

  const MaterialMesh* mesh_;
  Sharers sharers_;

  // At the end of the last step:
  std::vector<MaterialHistory> history_;
  double temperature_ = 0;
  std::vector<Vec3> start_;
  SolidForces rest_;
  MaterialWork work_;

  // Of the step in hand:
  double length_ = 0;
  bool is_static_ = false;
  bool is_trying_statics_ = false;  ///< whether that step is, and has been linearised
  StepWeights weights_;
  double next_temperature_ = 0;
  std::vector<Vec3> guess_;
  SolidForces guessed_;
  double force_scale_ = 0;
  std::vector<double> tangent_;
  bool is_elastic_ = false;        ///< whether that is the undeformed body's, for `weights_`
  std::array<int, 2> refusals_{};  ///< of A with all of the stress, and with half
  int passes_ = 0;                 ///< the linearisations in this step

  mutable std::vector<Vec3> stressed_;  ///< the displacements of `stresses_`, or none
  mutable MaterialMesh::Stresses stresses_;
};

}  // namespace cairn
