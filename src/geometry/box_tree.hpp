#pragma once

#include <span>
#include <vector>

#include "geometry/bounding_box.hpp"

namespace cairn {

/// A balanced hierarchy of boxes of any sizes: O(n log n) to build, O(log n) to search.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const BoundingBox> boxes);

  /// Calls visit(index) for each box that overlaps `query`.
  template <class Visit>
  void for_each_overlap(const BoundingBox& query, Visit visit) const {
    const auto end = static_cast<int>(nodes_.size());
    for (int at = 0; at < end;) {
      const Node& node = nodes_[at];
      const bool hit = node.box.overlaps(query);
      if (hit && node.item >= 0) visit(node.item);
      at = hit ? at + 1 : node.after;
    }
  }

 private:
  /// Nodes are stored depth first, so a search needs no stack.
  struct Node {
    BoundingBox box;
    int item = -1;  ///< for a leaf, the index of its box
    int after = 0;  ///< the first node outside this subtree
  };

  void add_subtree(std::span<const BoundingBox> boxes, std::span<int> items);

  std::vector<Node> nodes_;
};

}  // namespace cairn
