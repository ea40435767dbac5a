#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace cairn {

/// Union–find over the numbers 0 … size − 1.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// The least member of the set that holds `item`.
  int find(int item) {
    while (parent_[item] != item) {
      parent_[item] = parent_[parent_[item]];
      item = parent_[item];
    }
    return item;
  }

  void join(int first, int second) {
    const int a = find(first);
    const int b = find(second);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> parent_;
};

}  // namespace cairn
