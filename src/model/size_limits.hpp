#pragma once

#include <cstddef>

namespace cairn {

// The largest model that Cairn takes. Larger ones are refused before memory is spent on them.

/// So that the 3 unknowns of each node can be numbered by an int.
inline constexpr double max_nodes = 5e8;

/// Each plane is tested against every body. Bounded obstacles are not, but every rank holds them.
inline constexpr double max_planes = 1e4;
inline constexpr double max_bounded_obstacles = 1e6;
inline constexpr double max_obstacle_nodes = 1e7;

/// Every rank holds these too.
inline constexpr double max_joints = 1e5;
inline constexpr std::size_t max_placements = 5'000'000;

/// Of a factor on a shape, and of its inverse, so that the sizes stay as sound as the shape is.
inline constexpr double widest_scale = 1e6;

inline constexpr std::size_t max_convex_vertices = 10'000;
inline constexpr std::size_t max_clump_spheres = 100;
inline constexpr std::size_t max_pipe_facets = 10'000;
inline constexpr std::size_t max_surface_triangles = 2'000'000;

}  // namespace cairn
