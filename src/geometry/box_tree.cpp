#include "geometry/box_tree.hpp"

#include <algorithm>
#include <numeric>

namespace cairn {

BoxTree::BoxTree(std::span<const BoundingBox> boxes) {
  if (boxes.empty()) return;
  std::vector<int> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  nodes_.reserve(3 * boxes.size() / 2 + 1);
  add_subtree(boxes, items);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is log₂ of the count of boxes
void BoxTree::add_subtree(std::span<const BoundingBox> boxes, std::span<int> items) {
  const std::size_t at = nodes_.size();
  BoundingBox all;
  for (const int item : items) all.include(boxes[item]);
  nodes_.push_back({.box = all});

  // To test a few boxes costs less than to sort them.
  constexpr std::size_t few_boxes = 8;
  if (items.size() <= few_boxes) {
    for (const int item : items)
      nodes_.push_back({boxes[item], item, static_cast<int>(nodes_.size()) + 1});
  } else {
    const auto extent = (all.upper - all.lower).components;
    const auto axis = static_cast<int>(std::ranges::max_element(extent) - extent.begin());
    const auto half = static_cast<int>(items.size() / 2);
    std::ranges::nth_element(items, items.begin() + half, {},
                             [&](int item) { return boxes[item].centre()[axis]; });
    add_subtree(boxes, items.first(half));
    add_subtree(boxes, items.subspan(half));
  }
  nodes_[at].after = static_cast<int>(nodes_.size());
}

}  // namespace cairn
