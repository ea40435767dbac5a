#include "io/stl/binary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/error.hpp"

namespace cairn {
namespace {

constexpr std::size_t first_record = stl_header_bytes + 4;
constexpr std::size_t record_bytes = 50;
constexpr std::size_t vector_bytes = 12;

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  for (int i = 3; i >= 0; --i) word = word << 8 | static_cast<unsigned char>(bytes[at + i]);
  return word;
}

Vec3 vector_at(std::string_view bytes, std::size_t at) {
  const auto number = [&](int i) { return std::bit_cast<float>(word_at(bytes, at + 4 * i)); };
  return {number(0), number(1), number(2)};
}

/// Whether bytes after the last triangle can be dropped. Numbers cannot, as they may be triangles
/// that the count leaves out, and the wall would have a hole.
bool is_trailer(std::string_view bytes) {
  if (bytes.size() < record_bytes) return true;
  const std::size_t last = bytes.find_last_not_of(std::string_view("\0\x1A", 2));
  return std::ranges::none_of(bytes.substr(0, last + 1), is_control_character);
}

/// The count in the header, once the file's size has borne it out.
std::size_t checked_count(std::string_view bytes, const std::string& file) {
  if (bytes.size() < first_record) {
    throw InputError(file,
                     fmt::format("the file is truncated or is not an STL: it is not text, and its "
                                 "{} bytes are fewer than a binary header's {}",
                                 bytes.size(), first_record),
                     "Export or copy it again as STL");
  }
  const std::size_t count = word_at(bytes, stl_header_bytes);
  const std::size_t room = (bytes.size() - first_record) / record_bytes;
  if (count > room) {
    throw InputError(file,
                     fmt::format("the file is truncated or is not an STL: its binary header counts "
                                 "{} triangles, but it ends after {}",
                                 count, room),
                     "Export or copy it again as STL");
  }
  if (!is_trailer(bytes.substr(first_record + count * record_bytes))) {
    throw InputError(file,
                     fmt::format("the count does not match or the file is not an STL: its binary "
                                 "header counts {} triangles, but it has data for {}",
                                 count, room),
                     "Export it again as STL");
  }
  return count;
}

}  // namespace

bool has_binary_stl_size(std::string_view bytes) {
  return bytes.size() >= first_record &&
         bytes.size() == first_record + record_bytes * word_at(bytes, stl_header_bytes);
}

std::vector<Triangle> parse_binary_stl(std::string_view bytes, const std::string& file,
                                       std::size_t max_triangles) {
  const std::size_t count = checked_count(bytes, file);
  if (count > max_triangles) {
    throw InputError(
        file, fmt::format("there are {} triangles, and the limit is {}", count, max_triangles),
        "Export a coarser surface");
  }
  std::vector<Triangle> triangles(count);
  for (std::size_t t = 0; t < count; ++t) {
    std::size_t at = first_record + t * record_bytes;
    for (Vec3& corner : triangles[t]) {
      at += vector_bytes;  // The normal comes first.
      corner = vector_at(bytes, at);
      if (is_finite(corner)) continue;
      throw InputError(file,
                       fmt::format("triangle {} of {} has the vertex ({}), which is not finite",
                                   t + 1, count, fmt::join(corner.components, ", ")),
                       "Repair the surface, and export it again");
    }
  }
  return triangles;
}

}  // namespace cairn
