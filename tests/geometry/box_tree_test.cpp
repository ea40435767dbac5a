#include "geometry/box_tree.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

TEST(BoxTree, FindsWhatComparingEveryBoxFinds) {
  Random random(1);
  std::vector<BoundingBox> boxes;
  for (int i = 0; i < 300; ++i) {
    const Vec3 centre = random.vector();
    boxes.push_back(BoundingBox{centre, centre}.grown(std::pow(10, random.between(-2.5, -0.5))));
  }
  const BoxTree tree(boxes);
  for (const BoundingBox& query : boxes) {
    std::multiset<int> found;
    tree.for_each_overlap(query, [&](int i) { found.insert(i); });
    std::multiset<int> expected;
    for (int i = 0; i < std::ssize(boxes); ++i) {
      if (boxes[i].overlaps(query)) expected.insert(i);
    }
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace cairn::this_file
