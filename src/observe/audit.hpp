#pragma once

#include <array>
#include <unordered_map>

#include "distribution/scene.hpp"
#include "observe/findings.hpp"
#include "observe/step_observer.hpp"

namespace cairn {

/// Watches the steps for what physics forbids: bodies that share space or pass through each other,
/// and motion that is too fast for the step. It changes nothing in the motion.
class Audit final : public StepObserver {
 public:
  /// The scene must outlive this object.
  explicit Audit(const Scene& scene) : scene_(scene) {}

  /// That step is looked into, whether it is due or not.
  void expect_end(long long last_step) { last_step_ = last_step; }

  /// It also takes the equilibrium that a static increment has found. It does not communicate.
  void before_impulses(std::span<const ExternalImpulse> external) override;

  /// Of all ranks. Collective.
  [[nodiscard]] MotionFindings findings() const;

  // For a checkpoint:
  [[nodiscard]] const MotionFindings& own_findings() const { return own_; }
  void include(const MotionFindings& more);

 private:
  void inspect_impacts();
  void inspect_joints();
  void inspect_turns();
  void inspect_strains();
  void inspect_pairs(bool measures_overlaps, bool follows_paths);
  void follow_path(const NearPair& pair, const PairView& view,
                   const std::array<IndexedShape, 2>& shapes);
  [[nodiscard]] Extreme extreme_of(const ContactPartners& pair, double length) const;

  const Scene& scene_;
  long long last_step_ = 0;
  MotionFindings own_;
  /// Where inner_point() of each body was, by its id, if the last step was a long one.
  std::unordered_map<long long, Vec3> last_places_;
};

}  // namespace cairn
