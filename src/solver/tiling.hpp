#pragma once

#include <omp.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/vec3.hpp"

namespace cairn {

/// The bodies that a contact moves. If it moves only one, both are that.
struct BodyIndexPair {
  int first = 0;
  int second = 0;
};

/// Sorts contacts into parts that threads can work on at once, and whose bodies stay in the cache.
///
/// Space is halved again and again. The contacts within a last half are a part, and so are those
/// across each cut. The parts of one level share no body. They depend on the model alone, so the
/// results do not depend on the count of threads. A small model is one part.
class Tiling {
 public:
  /// centre_of(body) is called from several threads.
  void assign(std::span<const BodyIndexPair> contacts, int bodies,
              const std::function<Vec3(int)>& centre_of);

  [[nodiscard]] int parts() const { return (2 << cuts_) - 1; }

  /// That of any row on these bodies.
  [[nodiscard]] int part_of(BodyIndexPair ends) const;

  /// All the contacts, part after part. Those of a part keep their order.
  [[nodiscard]] std::span<const int> order() const { return order_; }
  /// Where a part begins in that, or where the last ends.
  [[nodiscard]] int start_of(int part) const { return starts_[part]; }
  [[nodiscard]] std::span<const int> contacts_of(int part) const {
    return order().subspan(starts_[part], starts_[part + 1] - starts_[part]);
  }

  /// Calls work(part) for each, level after level from the smallest cells up, or the other way.
  template <class Work>
  void for_each_part(const Work& work, bool backwards = false) const {
    for (int turn = 0; turn <= cuts_; ++turn) {
      const int count = 1 << (backwards ? turn : cuts_ - turn);
      const int first = parts() - (2 * count - 1);
      if (count == 1 || omp_get_max_threads() == 1) {
        for (int i = 0; i < count; ++i) work(first + i);
        continue;
      }
      // The parts differ in size.
#pragma omp parallel for schedule(dynamic)
      for (int i = 0; i < count; ++i) work(first + i);
    }
  }

 private:
  int cuts_ = 0;                     ///< on the way from the whole to a last half
  std::vector<std::uint8_t> cells_;  ///< of each body, if there are cuts
  std::vector<int> order_;
  std::vector<int> starts_{0, 0};
};

}  // namespace cairn
