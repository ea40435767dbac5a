#pragma once

#include <span>
#include <vector>

namespace cairn {

/// The solves that gave a sparse compliance the blocks that it keeps, in their order.
class SolveLog {
 public:
  enum class Kind {
    condensed,  ///< `nodes` got slots, and `others` of them have lost theirs since
    near,       ///< `nodes` got their blocks with those near them, and with `others`
    expected    ///< `nodes` are in contact, and not yet prepared for
  };

  struct Entry {
    Kind kind = Kind::condensed;
    std::vector<int> nodes;
    std::vector<int> others;
  };

  /// From numbers(). Throws a RunError unless they are such, with nodes below `node_count`.
  [[nodiscard]] static SolveLog read(std::span<const int> numbers, int node_count);

  /// Unless there are no `nodes`.
  void add(Kind kind, std::span<const int> nodes, std::span<const int> others = {});

  /// Notes that only the flagged nodes keep their slots, and forgets the solves that left none.
  void drop_slots_but(std::span<const char> kept);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// For each entry its kind, and then each of its two lists after that list's length.
  [[nodiscard]] std::vector<int> numbers() const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace cairn
