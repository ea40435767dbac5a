#pragma once

#include <optional>

#include "io/exodus/reader.hpp"

namespace cairn {

[[nodiscard]] long long count_elements(const ExodusMesh& mesh);

/// The sets of elements that share no node with each other. Unknown for polygons and polyhedra.
[[nodiscard]] std::optional<long long> count_bodies(const ExodusMesh& mesh);

/// The volume of the solid elements, with straight edges between their corner nodes. Shells, beams
/// and spheres count for none. Unknown if the mesh is not 3-D, has elements of an unknown family,
/// or has one whose volume is negative or NaN.
[[nodiscard]] std::optional<double> corner_volume(const ExodusMesh& mesh);

/// The same through all their nodes. Unknown too for a type of solid that Cairn cannot simulate.
[[nodiscard]] std::optional<double> curved_volume(const ExodusMesh& mesh);

}  // namespace cairn
