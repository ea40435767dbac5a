#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/facets.hpp"

namespace cairn {

/// The triangles of all the solids in an ASCII STL, each of which is
///
///   solid NAME
///     facet normal X Y Z
///       outer loop
///         vertex X Y Z      three times
///       endloop
///     endfacet              and more facets
///   endsolid NAME           which may be missing after a whole facet
///
/// The place of an InputError is `file` and the line.
[[nodiscard]] std::vector<Triangle> parse_ascii_stl(std::string_view text, const std::string& file,
                                                    std::size_t max_triangles);

}  // namespace cairn
