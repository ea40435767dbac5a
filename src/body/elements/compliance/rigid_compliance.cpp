#include "body/elements/compliance/compliance.hpp"

namespace cairn {
namespace {

class RigidMeshCompliance final : public Compliance {
 public:
  RigidMeshCompliance(const Mesh& mesh, const MassProperties& inertia)
      : arms_(mesh.nodes), inertia_(inertia) {}

  void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    // A piece without nodes has its part in the sums too.
    const std::size_t bodies = arms_.empty() ? 1 : impulses.size() / arms_.size();
    for (std::size_t body = 0, first = 0; body < bodies; ++body, first += arms_.size()) {
      const Twist twist = inertia_.respond(arms_, impulses.subspan(first, arms_.size()));
      for (std::size_t i = 0; i < arms_.size(); ++i) velocities[first + i] = twist.at(arms_[i]);
    }
  }

  [[nodiscard]] Mat3 at(const SurfacePoint& point) const override {
    const Mat3 lever = cross_matrix(point.value_of(arms_));
    return Mat3::diagonal(1 / inertia_.mass) - lever * inertia_.inverse_inertia * lever;
  }

  void add_response(int node, const Vec3& impulse,
                    std::span<Vec3> surface_velocities) const override {
    const Twist twist = inertia_.respond(arms_.subspan(node, 1), {&impulse, 1});
    for (std::size_t i = 0; i < surface_velocities.size(); ++i) {
      surface_velocities[i] += twist.at(arms_[i]);
    }
  }

 private:
  std::span<const Vec3> arms_;
  const MassProperties& inertia_;
};

}  // namespace

std::unique_ptr<Compliance> rigid_compliance(const Mesh& mesh, const MassProperties& inertia) {
  return std::make_unique<RigidMeshCompliance>(mesh, inertia);
}

}  // namespace cairn
