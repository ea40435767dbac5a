#pragma once

#include <span>
#include <vector>

#include "geometry/contact_point.hpp"
#include "geometry/mortar/face_integrals.hpp"
#include "geometry/shapes/posed_shape.hpp"

namespace cairn {

/// Sums the integrals of one pair's faces into a weighted gap for each corner node of the first
/// surface and each patch of the second. It keeps scratch memory, so use one for each thread.
class MortarRows {
 public:
  /// A face of the first surface, on one patch of the second.
  struct Face {
    ElementFace nodes{};
    double size = 0;
    int patch = 0;
    /// For curved elements, the greatest Conformity::share on their interface. As that falls from
    /// one to zero, the rows hand the load over to the points.
    double conforming = 1;
    double min_gap = 0;  ///< no point of the face is nearer to the patch
  };

  /// Starts a pair.
  void clear(const Surface& first);

  void add(const Face& added, const CornerIntegrals& own, std::span<const Segment> segments);

  /// Replaces the point contacts in `contacts` by the rows whose gaps are within `reach`, and by
  /// those points that the rows do not hold off, in the order of their keys. `terms` keeps the
  /// rows' means. Returns the deepest overlap, or zero.
  double finish(const PosedShape& second, double reach, double flush,
                std::vector<ContactPoint>& contacts, std::vector<NodeWeight>& terms);

  /// Faces that are turned towards each other may lie side by side, and only seem to overlap. So
  /// finish() then drops the rows that are far deeper than the deepest of the points.
  void confirm_by_points(double deepest) { deepest_point_ = deepest; }

  /// How deep points may overlap between the rows, as two meshes of one round surface do not match.
  [[nodiscard]] double greatest_sag() const;

  [[nodiscard]] bool empty() const { return count_ == 0; }

 private:
  struct Row {
    ContactPoint contact{};
    double sag = 0;  // these three are the greatest of its segments' Conformity
    double crease = 0;
    double bulge = 0;
    double conforming = 0;
    double min_gap = 0;
    std::vector<NodeWeight> first{};
    std::vector<NodeWeight> second{};
  };

  /// One of the rows that stand for a node: its own, or those at the ends of its edge.
  struct Link {
    int row = 0;
    int next = -1;
  };

  /// A row that acts near another corner of a quadratic face that is partly covered.
  struct Lean {
    int row = 0;
    int other = 0;
    double area = 0;  ///< ∫ Φ L over the face, with the other corner's linear shape function
  };

  [[nodiscard]] int row_of(int node, int patch);
  void add_leans(const ElementFace& face, int patch, const CornerIntegrals& own);
  void fade_slivers();
  void link(int node, int row);
  void measure(Row& row, const PosedShape& second, double flush) const;
  /// Whether a point contact has work to do beside the rows. If so, it is given its slack.
  [[nodiscard]] bool takes_over(ContactPoint& point, double reach, double flush) const;

  const Surface* first_ = nullptr;
  std::vector<Row> rows_;  ///< the first count_ are in use
  int count_ = 0;
  double deepest_point_ = 0;
  std::vector<int> first_links_;  ///< for each node, or −1
  std::vector<int> linked_nodes_;
  std::vector<Link> links_;
  std::vector<Lean> leans_;
};

}  // namespace cairn
