#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/contact_point.hpp"
#include "geometry/faceted/node_contact.hpp"
#include "geometry/faceted/ridge_contact.hpp"

namespace cairn {

/// Finds where two surfaces touch, with no two contacts nearly the same. It keeps scratch memory,
/// so use one for each thread.
class NarrowPhase {
 public:
  /// A `flush_tolerance` of zero leaves it to the surfaces.
  explicit NarrowPhase(double flush_tolerance = 0) : flush_tolerance_(flush_tolerance) {}

  /// Replaces `contacts` with those that are flush or at most `reach` from it, ordered by key.
  /// Returns the deepest overlap, or zero, counting the contacts that were dropped as duplicates.
  double find(const Surface& first, const Surface& second, const NearFeatures& near, double reach,
              std::vector<ContactPoint>& contacts);

  [[nodiscard]] ContactLimits limits(const Surface& first, const Surface& second,
                                     double reach) const;

 private:
  /// Of two nearby contacts the earlier in this order stays, as it spans more of the support.
  enum class MergePriority : std::uint8_t {
    corner,
    crossing,
    ridge_node,
    flat_node,
    grazing,
    by_ridge
  };

  struct Candidate : FeatureContact {
    MergePriority priority = MergePriority::corner;
    bool by_valley = false;      ///< its face is on the slope of one
    bool across_valley = false;  ///< its node is over the other slope
    bool is_duplicate = false;
  };

  struct SortKey {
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
  void keep_distinct(std::vector<ContactPoint>& contacts);

  double flush_tolerance_;
  double usual_flush_ = 0;  ///< of the pair in hand
  ContactLimits limits_;
  NodeToFaceSearch projections_;
  std::vector<Crossing> crossings_;
  std::vector<Candidate> candidates_;
  std::vector<SortKey> sort_keys_;
  std::vector<const ContactPoint*> kept_;
};

}  // namespace cairn
