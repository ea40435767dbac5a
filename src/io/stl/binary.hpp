#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/facets.hpp"

// A binary STL is a header of free text, a 32-bit count, and 50 bytes for each triangle: a normal
// and three corners in single precision, and two spare bytes. Numbers are little-endian.

namespace cairn {

inline constexpr std::size_t stl_header_bytes = 80;

/// Whether text would not hold this byte.
inline bool is_control_character(unsigned char byte) {
  return byte < '\t' || (byte > '\r' && byte < ' ');
}

/// Whether the file is exactly as long as its count says. No text under 7 GB is.
[[nodiscard]] bool has_binary_stl_size(std::string_view bytes);

/// `file` is the place of an InputError.
[[nodiscard]] std::vector<Triangle> parse_binary_stl(std::string_view bytes,
                                                     const std::string& file,
                                                     std::size_t max_triangles);

}  // namespace cairn
