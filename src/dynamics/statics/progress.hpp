#pragma once

#include <limits>
#include <vector>

#include "dynamics/statics/imbalance.hpp"

// Two ways in which the steps of a static increment may fail to settle. Their functions are
// collective, and follow each step that is accepted.

namespace cairn {

/// An Imbalance::share below this may be only the solver's error.
inline constexpr double least_imbalance = 1e-6;

/// Tells a mechanism from a body on its way to a seat.
class Runaway {
 public:
  Runaway(const Scene& scene, double extent, double thickness)
      : scene_(scene), extent_(extent), thickness_(thickness), runs_(scene.bodies.owned().size()) {}

  /// For a step of which that share is made, and which may undo the last.
  [[nodiscard]] bool is_shown_by(const Imbalance& imbalance, double share, bool is_reversed);

  /// The bodies are in balance, but something else is about to change.
  void start_over() { least_ = std::numeric_limits<double>::infinity(); }

 private:
  struct Run {
    double travel = 0;
    double turn = 0;
    int steps = 0;
    bool was_held = false;
  };

  const Scene& scene_;
  double extent_;
  double thickness_;
  std::vector<Run> runs_;
  double least_ = std::numeric_limits<double>::infinity();
  double peak_ = 0;  ///< since it last fell
  double most_stored_ = 0;
  std::vector<Vec3> start_;  ///< the positions when either last changed
};

/// The contacts that the search finds may jump as a face tilts or a node passes an edge. If the
/// equilibrium with each set of them lies where the search finds the other, the steps go to and
/// fro.
class Cycle {
 public:
  explicit Cycle(const Scene& scene) : scene_(scene) {}

  /// For a step that moved the bodies so far.
  void follow(double moved);
  void start_over() { least_ = std::numeric_limits<double>::infinity(); }
  /// Whether the last steps have neither shortened nor led anywhere.
  [[nodiscard]] bool is_found() const { return is_found_; }

 private:
  const Scene& scene_;
  double least_ = std::numeric_limits<double>::infinity();
  bool is_found_ = false;
  int contacts_ = 0;  ///< in the last step

  // Since the steps last shortened:
  std::vector<Vec3> start_;
  bool has_jumped_ = false;  ///< whether their count has changed, as it does not in a swing
  double path_ = 0;
  int steps_ = 0;
};

}  // namespace cairn
