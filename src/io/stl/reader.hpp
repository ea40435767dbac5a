#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "geometry/facets.hpp"

namespace cairn {

inline constexpr std::size_t largest_stl_bytes = 1 << 30;

/// The triangles of an STL file, ASCII or binary, in its order. There is at least one, and their
/// corners are finite. Normals are not read. The place of an InputError is the file, with the line
/// if it has lines.
[[nodiscard]] std::vector<Triangle> read_stl(const std::filesystem::path& file,
                                             std::size_t max_triangles);

/// The same, from the bytes of a file. `file` is for the messages.
[[nodiscard]] std::vector<Triangle> parse_stl(std::string bytes, const std::string& file,
                                              std::size_t max_triangles);

}  // namespace cairn
