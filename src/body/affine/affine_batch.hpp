#pragma once

#include <vector>

#include "body/affine/affine_field.hpp"
#include "body/batch.hpp"

namespace cairn {

/// What rigid and pseudo-rigid bodies do alike.
///
/// A Compliance is one body's A⁻¹ at the half step. It is built from (prototype, F, pace), and has
/// `inverse_mass`, `inverse_inertia` and `gradient(response, dipole)`. One that `stretches` also
/// has `stretching_at(arm)` and `stretching_root()`.
template <class Compliance>
class AffineBatch : public Batch, public AffineResponder {
 public:
  AffineBatch(BodyArrays& arrays, int first, int count)
      : Batch(arrays, first, count), compliances_(count) {}

  [[gnu::flatten]] void apply_inverse(Response response, std::span<Vec3> nodal) const final {
    const auto part = part_of(nodal);
    for_each_member(min_threaded, [&](int m) {
      const auto own = part.subspan(affine_nodes * m, affine_nodes);
      answer(response, m, AffineField::read(own)).write(own);
    });
  }

  [[nodiscard]] Twist rigid_response(const Body& body, std::span<const Vec3> impulses) const final {
    const AffineField impulse = AffineField::read(body.all_of(impulses));
    const Compliance& compliance = compliances_[body.member];
    return {compliance.inverse_mass * impulse.vector,
            compliance.inverse_inertia * moment_of(impulse.matrix)};
  }

  void prepare_response(const Body& body, const Pace& pace) final {
    if (body.member >= std::ssize(compliances_)) compliances_.resize(body.member + 1);
    update_compliance(body, pace);
  }

  [[nodiscard]] Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                   const Mat3& frame) const final {
    Mat3 block;
    add_compliance(response, arrays().bodies[body].member, arm_of(point), block);
    return congruence(frame, block);
  }

  [[gnu::flatten]] void add_compliance(Response response, int member, const Vec3& arm,
                                       Mat3& sum) const final {
    const Compliance& compliance = compliances_[member];
    // −r× I⁻¹ r×
    const Mat3& turning = compliance.inverse_inertia;
    const Mat3 half =
        transposed({cross(arm, turning[0]), cross(arm, turning[1]), cross(arm, turning[2])});
    Mat3 block{cross(arm, half[0]), cross(arm, half[1]), cross(arm, half[2])};
    for (int i = 0; i < 3; ++i) block[i][i] += compliance.inverse_mass;
    if constexpr (Compliance::stretches) {
      if (response == Response::elastic) block += compliance.stretching_at(arm);
    }
    sum += block;
  }

  void add_response(Response response, int body, const SurfacePoint& point, const Vec3& impulse,
                    std::span<Vec3> changes) const final {
    const Body& hit = arrays().bodies[body];
    answer(response, hit.member, {impulse, outer(impulse, arm_of(point))})
        .add_to(hit.all_of(changes));
  }

  [[nodiscard]] Vec3 change_at(int body, const SurfacePoint& point,
                               std::span<const Vec3> changes) const final {
    return AffineField::read(arrays().bodies[body].all_of(changes)).at(arm_of(point));
  }

  [[nodiscard]] AffineField answer(Response response, int member,
                                   const AffineField& impulse) const final {
    const Compliance& compliance = compliances_[member];
    return {compliance.inverse_mass * impulse.vector,
            compliance.gradient(response, impulse.matrix)};
  }

  [[nodiscard]] RigidCompliance rigid_compliance(int member) const final {
    return {compliances_[member].inverse_mass, compliances_[member].inverse_inertia};
  }

  void write_stretching(int member, std::span<AffineField> modes) const final {
    if constexpr (Compliance::stretches) {
      const auto root = compliances_[member].stretching_root();
      for (int entry = 0; entry < 9; ++entry) {
        for (int m = 0; m < 6; ++m) modes[m].matrix[entry / 3][entry % 3] = root[entry][m];
      }
    }
  }

 protected:
  static constexpr int min_threaded = 512;

  [[nodiscard]] const Compliance& compliance_of(int member) const { return compliances_[member]; }

  [[nodiscard]] Compliance& compliance_of(int member) { return compliances_[member]; }

  const Compliance& update_compliance(const Body& body, const Pace& pace) {
    const Mat3 placing = AffineField::read(body.all_of(arrays().positions)).matrix;
    return compliances_[body.member] = Compliance(*body.prototype, placing, pace);
  }

  /// Adds the sum and the moment of a member's impulses to its momenta, and returns their dipole.
  Mat3 take_momenta(int member, std::span<const Vec3> impulses) {
    const AffineField impulse = AffineField::read(body_of(member).all_of(impulses));
    motion_of(member).velocity += compliances_[member].inverse_mass * impulse.vector;
    motion_of(member).angular_momentum += moment_of(impulse.matrix);
    return impulse.matrix;
  }

  /// Sets b from the centre's velocity, a spin, and the velocity gradient of the deformation.
  void set_free_velocity(int member, double h, const Vec3& spin, const Mat3& stretching) {
    const Body& body = body_of(member);
    const Mat3 turning = cross_matrix(spin);
    Mat3 gradient = turning + stretching;
    if (body.collision_shape().has_corners()) {
      const Mat3 arc = h / 2 * (turning * turning);
      AffineField{{}, arc}.write(body.all_of(arrays().arcs));
      gradient += arc;
    }
    AffineField{motion_of(member).velocity, gradient}.write(body.all_of(arrays().free_velocities));
  }

 private:
  std::vector<Compliance> compliances_;  ///< for each member, ghosts too
};

}  // namespace cairn
