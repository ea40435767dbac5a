#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mesh/point_location.hpp"
#include "observe/observations.hpp"
#include "setup/body_templates.hpp"

namespace cairn {

class Obstacle;
class SplitBody;
struct Scene;

/// Follows the model's probes. Every rank knows each by its body's id, so they need no migration
/// and no place in a checkpoint.
class Probes {
 public:
  Probes() = default;
  /// Throws an InputError for a point that is not on its body. The obstacles must be at their
  /// start.
  Probes(const Model& model, std::span<const std::vector<BodyTemplate>> templates,
         std::span<const Obstacle> obstacles);

  /// In the model's order. Collective.
  [[nodiscard]] std::vector<ProbeState> observe(const Scene& scene) const;

 private:
  struct Target {
    long long body = 0;
    int probe = 0;
    std::optional<Vec3> point{};  ///< in the prototype's frame; none for the centre of mass
    /// In a finite-element body. The first rank to hold that finds it.
    mutable std::optional<MeshPoint> place{};
    mutable std::optional<int> finder{};  ///< in a split body, the rank whose piece has that
  };

  [[nodiscard]] static ProbeState state_of(const Scene& scene, int body, const Target& target);
  /// The part of that which is at the point, on one rank, and zero on the others. Collective.
  [[nodiscard]] static ProbeState point_in_piece(const Scene& scene, const SplitBody& body,
                                                 const Target& target);

  /// A probe that is given as an obstacle sees it.
  struct Rider {
    int probe = 0;
    int obstacle = 0;
    RigidMap start{};  ///< of the obstacle
  };

  std::vector<Rider> riders_;
  std::vector<Target> targets_;  ///< in the order of their bodies
};

}  // namespace cairn
