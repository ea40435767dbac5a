#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/node_contact.hpp"
#include "geometry/ridge_contact.hpp"
#include "geometry/touch.hpp"

namespace cairn {

/// Finds where two surfaces touch, with no two touches nearly the same. It keeps scratch memory,
/// so use one for each thread.
class NarrowPhase {
 public:
  /// A `flush_tolerance` of zero leaves it to the surfaces.
  explicit NarrowPhase(double flush_tolerance = 0) : flush_tolerance_(flush_tolerance) {}

  /// Replaces `touches` with those that are flush or at most `reach` from it, ordered by key.
  /// Returns the deepest overlap, or zero, counting the touches that were dropped as duplicates.
  double find(const Surface& first, const Surface& second, const NearFeatures& near, double reach,
              std::vector<Touch>& touches);

  [[nodiscard]] TouchLimits limits(const Surface& first, const Surface& second, double reach) const;

 private:
  /// Of two nearby touches the earlier in this order stays, as it spans more of the support.
  enum class Standing : std::uint8_t { corner, crossing, ridge_node, flat_node, grazing, by_ridge };

  struct Candidate : FeatureTouch {
    Standing standing = Standing::corner;
    bool by_valley = false;      ///< its face is on the slope of one
    bool across_valley = false;  ///< its node is over the other slope
    bool is_duplicate = false;
  };

  struct Station {
    double coordinate = 0;  ///< along a line through the candidates, to find neighbours by sorting
    Vec3 point{};
    int candidate = 0;
  };

  void add_nodes(const Surface& nodes, const Surface& faces, std::span<const FeaturePair> pairs,
                 FeatureKey::Kind kind);
  void add_ridges(const Surface& first, const Surface& second, std::span<const FeaturePair> pairs);
  void add_corners(const Surface& nodes, const Surface& ridges, std::span<const FeaturePair> pairs,
                   FeatureKey::Kind kind);
  void drop_false_slopes(std::size_t from);
  void drop_deeper_than_overlap(const Surface& first, const Surface& second);
  void drop_long_ways_apart(bool only_nearby);
  [[nodiscard]] bool duplicates(const Candidate& candidate, const Candidate& other) const;
  void keep_distinct(std::vector<Touch>& touches);

  double flush_tolerance_;
  double usual_flush_ = 0;  ///< of the pair in hand
  TouchLimits limits_;
  HoverSearch hovers_;
  std::vector<Crossing> crossings_;
  std::vector<Candidate> candidates_;
  std::vector<Station> stations_;
  std::vector<const Touch*> kept_;
};

}  // namespace cairn
