#include "io/stl/reader.hpp"

#include <algorithm>
#include <string>

#include "core/error.hpp"
#include "io/stl/ascii.hpp"
#include "io/stl/binary.hpp"
#include "io/text/file_text.hpp"

namespace cairn {
namespace {

constexpr FileKind stl_file{"the surface", "an STL file", largest_stl_bytes,
                            "Export a coarser surface"};

/// Many binary files start with "solid" too, so the header says nothing. What follows it does: a
/// count and numbers have control characters among their bytes.
bool is_text(std::string_view bytes) {
  constexpr std::size_t sample = 1024;
  const std::size_t start = bytes.size() > stl_header_bytes ? stl_header_bytes : 0;
  std::string_view head = bytes.substr(start, sample);
  // Some writers pad the end with zeros, or with DOS's end mark.
  head = head.substr(0, head.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
  return std::ranges::none_of(head, is_control_character);
}

std::vector<Triangle> parse(std::string bytes, const std::string& file, std::size_t max_triangles) {
  if (has_binary_stl_size(bytes)) return parse_binary_stl(bytes, file, max_triangles);
  bytes = as_utf8(std::move(bytes));
  return (is_text(bytes) ? parse_ascii_stl : parse_binary_stl)(bytes, file, max_triangles);
}

}  // namespace

std::vector<Triangle> parse_stl(std::string bytes, const std::string& file,
                                std::size_t max_triangles) {
  std::vector<Triangle> triangles = parse(std::move(bytes), file, max_triangles);
  if (triangles.empty()) {
    throw InputError(file, "the STL file has no triangles",
                     "Export it again with a surface selected");
  }
  return triangles;
}

std::vector<Triangle> read_stl(const std::filesystem::path& file, std::size_t max_triangles) {
  return parse_stl(read_bytes(file, stl_file), file, max_triangles);
}

}  // namespace cairn
