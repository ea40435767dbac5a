#pragma once

#include <span>
#include <vector>

#include "body/kinematics.hpp"
#include "body/loads/body_load.hpp"
#include "body/sharers.hpp"

namespace cairn {

/// The unknowns of one mesh whose velocities are prescribed. The mesh's axes are those of space.
class Supports {
 public:
  Supports() = default;
  /// It takes those of `loads` that are supports, and gives an unknown to the first that holds it.
  /// They must outlive this object.
  Supports(const Mesh& mesh, std::span<const BodyLoad> loads, Sharers sharers = {});

  /// Holds only what the supports of that stage do. Returns whether those are others than before.
  bool enter(int stage);

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  /// A flag for x, y and z of each node, or none if there are no supports.
  [[nodiscard]] std::span<const char> held() const { return held_; }
  /// Whether every support holds all three components.
  [[nodiscard]] bool hold_whole_nodes() const { return hold_whole_nodes_; }

  /// 1 for each axis along which the body may shift as a whole, and otherwise 0.
  [[nodiscard]] const Vec3& free_axes() const { return free_axes_; }

  /// How freely a point moves along each axis, from 0 to 1. For the elastic body that is the share
  /// of Σ wᵢ², over its nodes' weights, that is not held.
  [[nodiscard]] Vec3 freedom_at(Response response, const SurfacePoint& point) const;

  /// Sets the held velocities to those that cover in `duration` what the supports do from the time
  /// `from` to `to`.
  void prescribe(double from, double to, double duration, std::span<Vec3> velocities) const;

  /// Sums each support's part of the nodal `forces`, which act at centre + arms. `totals` has an
  /// entry for each of the loads.
  void sum_reactions(const Vec3& centre, std::span<const Vec3> arms, std::span<const Vec3> forces,
                     std::span<Resultant> totals) const;

 private:
  struct Part {
    int load = 0;
    std::vector<NodeWeight> nodes{};
    bool acts = true;
    std::vector<int> unknowns{};  ///< 3 · node + axis
  };

  void hold();

  std::span<const BodyLoad> loads_;
  Sharers sharers_;
  std::vector<Part> parts_;
  std::vector<char> held_;
  Vec3 free_axes_{1, 1, 1};
  bool hold_whole_nodes_ = true;
};

}  // namespace cairn
