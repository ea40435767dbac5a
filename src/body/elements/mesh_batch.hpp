#pragma once

#include <span>

#include "body/batch.hpp"

namespace cairn {

/// How finite-element bodies with one prototype answer at one point.
///
/// That is by the compliance of the undeformed body, turned by the body's entry in
/// BodyArrays::rotations. It is exact for Hooke's law, and otherwise only guides the solver. A body
/// that iterates has a compliance of its own, on the rank that owns it.
class MeshBatch : public Batch {
 public:
  MeshBatch(const Prototype& shared, BodyArrays& arrays, int first, int count)
      : Batch(arrays, first, count), prototype(shared), inertia(shared.inertia()) {}

  [[nodiscard]] Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                   const Mat3& frame) const override;
  void add_response(Response response, int body, const SurfacePoint& point, const Vec3& impulse,
                    std::span<Vec3> nodal) const override;
  [[nodiscard]] Vec3 change_at(int body, const SurfacePoint& point,
                               std::span<const Vec3> nodal) const final;

 protected:
  [[nodiscard]] virtual const Compliance& compliance_of(Response response, int /*body*/) const {
    return prototype.compliance(response);
  }

  const Prototype& prototype;
  const MassProperties& inertia;  ///< of the undeformed body
};

}  // namespace cairn
