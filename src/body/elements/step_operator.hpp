#pragma once

#include <memory>
#include <span>
#include <vector>

#include "body/prototype.hpp"

namespace cairn {

/// The internal forces and the step's matrix A of some bodies with one prototype, in their own
/// frames. A nodal argument holds one body after the other, unless it says otherwise.
class FeStepOperator {
 public:
  /// A body that cannot take the step.
  struct Failure {
    int member = -1;  ///< negative if there is none
    const char* what = "";
  };

  virtual ~FeStepOperator() = default;

  /// Gives the elastic and damping forces, K (d + η ḋ) if they are linear. Otherwise it linearises
  /// them about d − offsets, and makes A that of this state. `offsets` may be empty.
  [[nodiscard]] virtual Failure linearise(std::span<const Vec3> displacements,
                                          std::span<const Vec3> offsets,
                                          std::span<const Vec3> rates, std::span<Vec3> forces) = 0;

  /// changes = A⁻¹ impulses, with zero for held unknowns.
  virtual void solve(std::span<const Vec3> impulses, std::span<Vec3> changes) const = 0;
  /// The same for the contacts' impulses. The result may be left unset where no contact acts.
  virtual void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> changes) const = 0;
  /// impulses = A changes, as if nothing were held.
  virtual void multiply(std::span<const Vec3> changes, std::span<Vec3> impulses) const = 0;

  [[nodiscard]] virtual double strain_energy(std::span<const Vec3> displacements) const = 0;
  /// Δdᵀ C Δd for the change Δd from `start` to `end`, with C taken halfway.
  [[nodiscard]] virtual double damping_form(std::span<const Vec3> start,
                                            std::span<const Vec3> end) const = 0;

  // Cauchy's stress in one body, in space:
  [[nodiscard]] virtual std::vector<Mat3> element_stresses(int member,
                                                           std::span<const Vec3> displacements,
                                                           const Mat3& rotation) const = 0;
  [[nodiscard]] virtual std::vector<Mat3> nodal_stresses(int member,
                                                         std::span<const Vec3> displacements,
                                                         const Mat3& rotation) const = 0;

 protected:
  static std::vector<Mat3> turned(std::vector<Mat3> stresses, const Mat3& rotation) {
    for (Mat3& stress : stresses) stress = rotation * stress * transposed(rotation);
    return stresses;
  }
};

/// Hooke's law, with the prototype's factors of A₀ for all the bodies.
[[nodiscard]] std::unique_ptr<FeStepOperator> linear_operator(const Prototype& prototype);

/// Saint Venant and Kirchhoff's law, with new factors of A for each of `count` bodies in each step.
[[nodiscard]] std::unique_ptr<FeStepOperator> lagrangian_operator(const Prototype& prototype,
                                                                  int count);

}  // namespace cairn
