#pragma once

#include <array>
#include <unordered_map>

#include "distribution/scene.hpp"
#include "observe/findings.hpp"

namespace cairn {

/// Watches the steps for what physics forbids: bodies that share space or pass through each other,
/// and motion that is too fast for the step. It changes nothing in the motion.
class Audit {
 public:
  /// The search has missed an overlap that is this many times deeper than it says.
  static constexpr double missed_ratio = 2;

  /// The scene must outlive this object.
  explicit Audit(const Scene& scene) : scene_(scene) {}

  /// Follows the solve of a step, which counts from 1. It does not communicate.
  void inspect(long long step, bool is_last);

  /// Of all ranks. Collective.
  [[nodiscard]] MotionFindings findings() const;

  // For a checkpoint:
  [[nodiscard]] const MotionFindings& own_findings() const { return own_; }
  void include(const MotionFindings& more);

 private:
  void inspect_impacts();
  void inspect_joints();
  void inspect_turns();
  void inspect_pairs(bool measures_overlaps, bool follows_paths);
  void follow_path(const NearPair& pair, const PairView& view,
                   const std::array<IndexedShape, 2>& shapes);
  [[nodiscard]] Extreme extreme_of(const ContactPartners& pair, double length) const;

  const Scene& scene_;
  MotionFindings own_;
  double time_ = 0;
  /// Where inner_point() of each body was, by its id, if the last step was a long one.
  std::unordered_map<long long, Vec3> last_places_;
};

/// How deeply a pair's shapes overlap, if that is notable and is not what the search found, and
/// otherwise zero. `offset` is the most that does not count as overlap.
[[nodiscard]] double unseen_overlap(const Scene& scene, const NearPair& pair,
                                    const std::array<IndexedShape, 2>& shapes, double offset);

}  // namespace cairn
