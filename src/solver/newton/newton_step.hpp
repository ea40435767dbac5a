#pragma once

#include <array>
#include <span>
#include <vector>

#include "linear/gmres.hpp"
#include "solver/friction_law.hpp"
#include "solver/iterate.hpp"
#include "solver/laws/row_laws.hpp"
#include "solver/linear/jacobi.hpp"
#include "solver/linear/newton_factors.hpp"
#include "solver/packed/packed_delassus.hpp"

namespace cairn {

/// The linear step of PQN: A ΔR = C_ω, where dC_ω = X dU + Y dR. It is scaled as the merit is, and
/// solved inexactly by GMRES with a preconditioner on the right.
///
///   form       A                  preconditioner
///   adaptive   X (W + δ I) + Y    the diagonal of A, or its factors in either space
///   report     X W + Y + δ I      the 3×3 diagonal blocks of A
class NewtonStep {
 public:
  struct Controls {
    double delta = 0;      ///< beside the scaled W
    double omega = 0;      ///< a scaled velocity
    double reduction = 0;  ///< of the linear residual, at which GMRES stops
    int max_iterations = 0;
    bool direct = false;  ///< whether to factorise, which factors() must have allowed
  };

  /// GMRES restarts after every `longest` iterations.
  NewtonStep(const Communicator& ranks, int longest) : gmres_(ranks, longest), factors_(ranks) {}

  /// Prepares for the steps of one solve, during which `context` must last.
  void begin(const SolveContext& context, SolverSpace space = SolverSpace::automatic);
  /// For the rest of it, GMRES takes this for W where δ is well above its round-off.
  void use(PackedDelassus* packed) { packed_ = packed; }

  [[nodiscard]] NewtonFactors& factors() { return factors_; }

  /// Sets `impulses` to R − ΔR, for the R of `from`. Collective.
  Gmres::Result take(const Iterate& from, const Controls& controls, std::span<Vec3> impulses);

 private:
  template <PqnForm Form>
  Gmres::Result take_as(const Iterate& from, const Controls& controls, std::span<Vec3> impulses);
  template <PqnForm Form>
  void linearise(const Iterate& from, const Controls& controls);
  template <PqnForm Form>
  void multiply(std::span<const Vec3> change, const Controls& controls, std::span<Vec3> product);

  void scale_blocks();

  /// Replaces what linearise() found for the rows that are not plain cones.
  void linearise_rows(const Iterate& from, const Controls& controls);

  /// Sets the report's A_αα for a pack of contacts, from their Jacobians.
  void store_blocks(int pack, double delta);

  /// The same for the terms of the factorisation.
  void store_terms(int pack, double delta);

  const SolveContext* context_ = nullptr;
  Gmres gmres_;
  Jacobi jacobi_;
  NewtonFactors factors_;
  PackedDelassus* packed_ = nullptr;
  bool has_scaled_blocks_ = false;
  std::vector<LawJacobian<SimdDouble>> jacobians_;
  LinearisedRows rows_;
  std::vector<std::array<Triple<SimdDouble>, 3>> scaled_blocks_;  ///< ρ W_αα
  std::vector<Mat3> blocks_;                                      ///< A_αα
  std::vector<Mat3> left_terms_;
  std::vector<Vec3> velocities_;  ///< of the last product with W
  std::vector<Vec3> residual_;
  std::vector<Vec3> scratch_;
};

}  // namespace cairn
