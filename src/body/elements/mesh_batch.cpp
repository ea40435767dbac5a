#include "body/elements/mesh_batch.hpp"

namespace cairn {

Mat3 MeshBatch::compliance_at(Response response, int body, const SurfacePoint& point,
                              const Mat3& frame) const {
  if (response == Response::rigid && prototype.is_supported()) {
    return frame * Mat3::diagonal(prototype.supports().free_axes() / inertia.mass) *
           transposed(frame);
  }
  return compliance_of(response, body).along(point, frame, arrays().rotations[body]);
}

void MeshBatch::add_response(Response response, int body, const SurfacePoint& point,
                             const Vec3& impulse, std::span<Vec3> nodal) const {
  const Mat3& rotation = arrays().rotations[body];
  const auto surface = arrays().bodies[body].surface_of(nodal);
  if (response == Response::rigid && prototype.is_supported()) {
    const Vec3 shift = MeshBatch::compliance_at(response, body, point, Mat3::identity()) * impulse;
    for (Vec3& change : surface) change += transpose_times(rotation, shift);
    return;
  }
  const Vec3 own_impulse = transpose_times(rotation, impulse);
  const Compliance& compliance = compliance_of(response, body);
  for (int k = 0; k < point.count; ++k) {
    compliance.add_response(point.term(k).node, point.term(k).weight * own_impulse, surface);
  }
}

Vec3 MeshBatch::change_at(int body, const SurfacePoint& point, std::span<const Vec3> nodal) const {
  return arrays().rotations[body] * point.value_of(arrays().bodies[body].surface_of(nodal));
}

}  // namespace cairn
