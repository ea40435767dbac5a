#include "io/stl/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "core/error.hpp"
#include "io/stl/ascii.hpp"
#include "io/stl/binary.hpp"

namespace cairn {
namespace {

[[noreturn]] void refuse_to_open(const std::filesystem::path& file, const std::string& cause) {
  throw InputError(file, "cannot read the surface: " + cause, "Give the path of an STL file");
}

std::string read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  // Opening a pipe would wait for ever.
  if (is_other(file, error)) refuse_to_open(file, "it is not a regular file");
  const std::uintmax_t size = file_size(file, error);
  if (error) refuse_to_open(file, error.message());
  if (size > largest_stl_bytes) {
    throw InputError(file,
                     fmt::format("the file is over the limit of {} GiB", largest_stl_bytes >> 30),
                     "Export a coarser surface");
  }
  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(bytes.data(), std::ssize(bytes))) {
    refuse_to_open(file, std::generic_category().message(errno));
  }
  return bytes;
}

/// The text without its byte-order mark, and one byte to a letter. Only the names of solids, which
/// are not used, can hold letters outside ASCII.
std::string narrowed(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.erase(0, 3);
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  if (!little_endian && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const char low = bytes[little_endian ? at : at + 1];
    const char high = bytes[little_endian ? at + 1 : at];
    text += high == 0 ? low : '?';
  }
  return text;
}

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

std::vector<Triangle> parse(std::string bytes, const std::string& file,
                            std::size_t most_triangles) {
  if (has_binary_stl_size(bytes)) return parse_binary_stl(bytes, file, most_triangles);
  bytes = narrowed(std::move(bytes));
  return (is_text(bytes) ? parse_ascii_stl : parse_binary_stl)(bytes, file, most_triangles);
}

}  // namespace

std::vector<Triangle> read_stl(const std::filesystem::path& file, std::size_t most_triangles) {
  std::vector<Triangle> triangles = parse(read_bytes(file), file, most_triangles);
  if (triangles.empty()) {
    throw InputError(file, "the STL file has no triangles",
                     "Export it again with a surface selected");
  }
  return triangles;
}

}  // namespace cairn
