#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "body/obstacle.hpp"
#include "constraint/contact.hpp"
#include "constraint/ghost_exchange.hpp"
#include "core/communicator.hpp"
#include "geometry/narrow_phase.hpp"

namespace cairn {

/// Finds the contacts of each step. Lists of near features are kept until a body leaves its skin.
class ContactSearch {
 public:
  ContactSearch(Bodies& bodies, std::span<const Obstacle> obstacles, GhostExchange& ghosts,
                double flush_tolerance, const Communicator& ranks);

  /// Replaces `contacts` with this rank's touches that could close within the coming step, in the
  /// order of their pairs and keys. Collective.
  void find(const Vec3& gravity, double time_step, std::vector<Contact>& contacts);

  /// Of the last search, on any rank; zero if there is none.
  [[nodiscard]] double deepest_overlap() const { return overlap_; }

 private:
  struct Pair {
    PairKey key{};
    BodyPair bodies{};
    NearFeatures near{};
    std::vector<Touch> touches{};
    double overlap = 0;
  };

  struct Survey {
    double reach = 0;  ///< the most that any gap can close in the coming step
    bool lists_hold = false;
  };

  [[nodiscard]] Survey survey(const Vec3& gravity, double time_step);
  void rebuild_lists(double reach);
  void touch_obstacles(int body, double reach, std::vector<Contact>& contacts) const;

  Bodies& bodies_;
  std::span<const Obstacle> obstacles_;
  GhostExchange& ghosts_;
  double flush_tolerance_;
  Communicator ranks_;
  std::vector<NarrowPhase> narrow_phases_;  ///< one for each thread
  std::vector<Pair> pairs_;
  std::vector<int> owned_by_id_;
  std::vector<BoundingBox> boxes_;      ///< around the owned bodies now
  std::vector<Vec3> listed_positions_;  ///< of the owned nodes, when the lists were built
  double listed_reach_ = -1;            ///< negative before the first lists
  double overlap_ = 0;
};

}  // namespace cairn
