#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/box_tree.hpp"
#include "setup/body_templates.hpp"

namespace cairn {

/// Where the bodies of a group start.
class StartingBodies {
 public:
  StartingBodies(const Group& group, std::span<const BodyTemplate> templates)
      : group_(group), templates_(templates) {
    for (long long number = 0; number < std::ssize(templates) * group.array.size(); ++number) {
      const Vec3 centre = seed(number).centre;
      const BoundingBox& bounds = templates[number % std::ssize(templates)].bounds;
      boxes_.push_back({centre + bounds.lower, centre + bounds.upper});
    }
    tree_ = BoxTree(boxes_);
  }

  [[nodiscard]] BodySeed seed(long long number) const {
    return seed_of(group_, templates_, number);
  }
  [[nodiscard]] const BoundingBox& bounds(long long number) const { return boxes_[number]; }
  [[nodiscard]] long long count() const { return std::ssize(boxes_); }

  /// Those whose bounds come within `reach` of the point, in order.
  [[nodiscard]] std::vector<int> within(const Vec3& point, double reach) const {
    std::vector<int> found;
    tree_.for_each_overlap(BoundingBox{point, point}.grown(reach),
                           [&](int body) { found.push_back(body); });
    std::ranges::sort(found);
    return found;
  }

  /// The body whose bounds are nearest, and of equals the one whose centre is, and then the first.
  /// There must be one other than `taken`.
  [[nodiscard]] long long nearest(const Vec3& point, long long taken) const {
    const double rounding = 1e-6 * norm(boxes_.front().upper - boxes_.front().lower);
    const auto rank_of = [&](int body) {
      const Vec3 outside =
          componentwise_max(boxes_[body].lower - point, point - boxes_[body].upper);
      return std::tuple(std::round(std::max(0.0, std::ranges::max(outside.components)) / rounding),
                        std::round(norm(seed(body).centre - point) / rounding), body);
    };
    int best = -1;
    for (double reach = rounding; best < 0; reach *= 4) {
      tree_.for_each_overlap(BoundingBox{point, point}.grown(reach), [&](int body) {
        if (body != taken && (best < 0 || rank_of(body) < rank_of(best))) best = body;
      });
    }
    return best;
  }

 private:
  const Group& group_;
  std::span<const BodyTemplate> templates_;
  std::vector<BoundingBox> boxes_;
  BoxTree tree_;
};

}  // namespace cairn
