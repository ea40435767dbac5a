#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/results/pictures/vtk_piece.hpp"

namespace cairn {

/// Builds a VtkPiece, section by section, with its arrays inline in Base64. They pass through a
/// block that stays in the cache, and are never held whole.
///
/// Appended raw data would be a quarter smaller, but VTK before 9.3 cannot read it with Expat 2.6
/// or later. VTK's own writer is not used, as it takes several times as long.
class VtuWriter {
 public:
  /// LZ4 is fast, and all but removes what repeats. zlib would save only a fifth of other doubles,
  /// and take many times as long.
  enum class Compression { none, lz4 };

  VtuWriter(std::size_t points, std::size_t cells, Compression compression = Compression::none);

  /// `section` is "PointData", "CellData", "Points" or "Cells". `roles` are its attributes, such as
  /// ` Scalars="gap"`.
  void begin(std::string_view section, std::string_view roles = {});

  /// An array with one tuple for each item. `tuple_of` gives a Number, or several side by side. The
  /// caller may then put() a count of `more` tuples.
  template <class Number, class Items, class Function = std::identity>
  void add(std::string_view name, const Items& items, Function tuple_of = {},
           std::size_t more = 0) {
    using Tuple = std::decay_t<decltype(std::invoke(tuple_of, *items.begin()))>;
    static_assert(alignof(Tuple) == alignof(Number));
    constexpr std::size_t tuple_bytes = sizeof(Tuple);
    const char* kind = std::is_signed_v<Number> ? "Int" : "UInt";
    begin_array(name, std::is_floating_point_v<Number> ? "Float" : kind, sizeof(Number),
                tuple_bytes / sizeof(Number), items.size() + more);
    for (const auto& item : items) put<Tuple>(std::invoke(tuple_of, item));
  }

  /// Adds copies of a tuple to the last array.
  template <class Tuple>
  void put(const Tuple tuple, std::size_t copies = 1) {
    static_assert(std::is_trivially_copyable_v<Tuple> && sizeof tuple <= longest_tuple);
    char* const block = block_.data();
    std::size_t filled = filled_;
    for (; copies > 0; --copies) {
      std::memcpy(block + filled, &tuple, sizeof tuple);
      filled += sizeof tuple;
      if (filled >= block_bytes) filled = pass_on(filled);
    }
    filled_ = filled;
  }

  /// Says that a search for repeats in the rest of the last array would be in vain.
  void expect_no_repeats() { has_repeats_ = false; }

  [[nodiscard]] VtkPiece finish();

 private:
  /// Within LZ4's reach, and a multiple of the three bytes that Base64 takes at once.
  static constexpr std::size_t block_bytes = 3 << 14;
  static constexpr std::size_t longest_tuple = 64;

  void begin_array(std::string_view name, std::string_view kind, std::size_t number_bytes,
                   std::size_t components, std::size_t tuples);
  /// Encodes up to a block of the `filled` bytes, and returns the count of those that are left.
  std::size_t pass_on(std::size_t filled);
  void end_array();
  void end_section();

  Compression compression_;
  VtkPiece piece_;
  std::string section_;

  // Of the last array:
  bool is_open_ = false;
  bool has_repeats_ = true;
  std::string block_ = std::string(block_bytes + longest_tuple, '\0');
  std::size_t filled_ = 0;
  std::vector<std::uint64_t> header_;
  std::string packed_;  ///< its compressed blocks
  std::string scratch_;
};

}  // namespace cairn
