#include "body/split/skin_batch.hpp"

#include <algorithm>

#include "body/elements/mesh_batch.hpp"

namespace cairn {
namespace {

class SkinBatch final : public MeshBatch {
 public:
  SkinBatch(const Prototype& shared, const SplitBodies& bodies, BodyArrays& arrays, int first,
            int count)
      : MeshBatch(shared, arrays, first, count), bodies_(bodies) {}

  void advance(double /*duration*/) override { place(); }
  void apply(std::span<const Vec3> /*impulses*/, double /*h*/) override { copy_totals(); }

  void place() override {
    copy_totals();
    copy(&SplitBody::Summary::positions, arrays().positions);
    copy(&SplitBody::Summary::velocities, arrays().velocities);
  }

  void compute_free_velocity(const StepContext& /*step*/) override {
    copy_totals();
    copy(&SplitBody::Summary::free_velocities, arrays().free_velocities);
    copy(&SplitBody::Summary::arcs, arrays().arcs);
  }

  void relinearise(const StepContext& step) override { compute_free_velocity(step); }

  bool shed_surpluses(double /*h*/) override {
    place();
    copy(&SplitBody::Summary::shifts, arrays().shifts);
    return false;
  }

  [[nodiscard]] Mat3 compliance_at(Response response, int body, const SurfacePoint& point,
                                   const Mat3& frame) const override {
    const Mat3 rigid = MeshBatch::compliance_at(Response::rigid, body, point, frame);
    if (response == Response::rigid) return rigid;
    Vec3 sum;
    for (int k = 0; k < point.count; ++k) {
      const auto [node, weight] = point.term(k);
      sum += weight * weight * softness_at(body, node);
    }
    return rigid + congruence(frame * arrays().rotations[body], Mat3::diagonal(sum));
  }

  void add_response(Response response, int body, const SurfacePoint& point, const Vec3& impulse,
                    std::span<Vec3> nodal) const override {
    MeshBatch::add_response(Response::rigid, body, point, impulse, nodal);
    const Vec3 own_impulse = transpose_times(arrays().rotations[body], impulse);
    for (int k = 0; k < point.count && response == Response::elastic; ++k) {
      const auto [node, weight] = point.term(k);
      nodal[arrays().bodies[body].first_node + node] +=
          Mat3::diagonal(weight * softness_at(body, node)) * own_impulse;
    }
  }

  [[nodiscard]] Vec3 spin(int member) const override { return whole(member).batch().spin(0); }
  [[nodiscard]] std::vector<Mat3> stresses(int member, double /*h*/) const override {
    return {whole(member).summary().stress};
  }

  [[nodiscard]] double internal_force(int member) const override {
    return whole(member).batch().internal_force(0);
  }

  // The pieces do all of these, and have the state:
  void apply_inverse(Response /*response*/, std::span<Vec3> /*nodal*/) const override {}
  [[nodiscard]] Twist rigid_response(const Body& /*body*/,
                                     std::span<const Vec3> /*impulses*/) const override {
    return {};
  }
  [[nodiscard]] BodyEnergies energies() const override { return {}; }
  [[nodiscard]] std::vector<Vec3> pack(int /*member*/) const override { return {}; }
  void unpack(int /*member*/, std::span<const Vec3> /*state*/) override {}

 private:
  [[nodiscard]] const SplitBody& whole(int member) const {
    return bodies_.at(body_of(member).identity.id);
  }

  /// The reciprocal of A's diagonal, and zero where a support holds the node.
  [[nodiscard]] Vec3 softness_at(int body, int node) const {
    const Vec3& stiffness =
        bodies_.at(arrays().bodies[body].identity.id).summary().stiffnesses[node];
    const auto held = prototype.supports().held();
    Vec3 softness;
    for (int i = 0; i < 3; ++i)
      softness[i] = !held.empty() && held[3 * node + i] != 0 ? 0 : 1 / stiffness[i];
    return softness;
  }

  void copy(std::vector<Vec3> SplitBody::Summary::*field, std::span<Vec3> nodal) const {
    for (int m = 0; m < count(); ++m)
      std::ranges::copy(whole(m).summary().*field, body_of(m).all_of(nodal).begin());
  }

  void copy_totals() const {
    for (int m = 0; m < count(); ++m) {
      const BodyArrays& piece = whole(m).arrays();
      motion_of(m) = piece.motions.front();
      arrays().rotations[index_of(m)] = piece.rotations.front();
      arrays().resultants[index_of(m)] = piece.resultants.front();
    }
  }

  const SplitBodies& bodies_;
};

}  // namespace

std::unique_ptr<Batch> skin_batch(const Prototype& prototype, const SplitBodies& bodies,
                                  BodyArrays& arrays, int first, int count) {
  return std::make_unique<SkinBatch>(prototype, bodies, arrays, first, count);
}

}  // namespace cairn
