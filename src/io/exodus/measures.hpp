#pragma once

#include <optional>

#include "io/exodus/reader.hpp"

namespace cairn {

[[nodiscard]] long long count_elements(const ExodusMesh& mesh);

/// The sets of elements that share no node with each other. Unknown for polygons and polyhedra.
[[nodiscard]] std::optional<long long> count_bodies(const ExodusMesh& mesh);

/// The volume of the HEX8, TETRA4 and TETRA10 elements; shells, beams and spheres count for none.
/// Unknown if the mesh is not 3-D, has other elements, or has one whose volume is negative or NaN.
[[nodiscard]] std::optional<double> solid_volume(const ExodusMesh& mesh);

}  // namespace cairn
