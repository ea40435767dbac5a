#include "geometry/surface_topology.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "core/disjoint_sets.hpp"

namespace cairn {
namespace {

constexpr double cos_ridge = 1 - 1.5e-6;  // 0.1°: a gentler bend is the rounding of a flat face
constexpr double cos_crease = 0.866;      // 30°: a sharper bend parts two patches

using Positions = std::span<const Vec3>;

std::vector<Vec3> face_normals(const SurfaceTopology& surface, Positions positions) {
  std::vector<Vec3> normals;
  for (const auto& face : surface.faces) {
    normals.push_back(normalized(area_vector(positions, face.nodes)));
  }
  return normals;
}

/// Fills in each node's neighbours and faces, and the sizes.
void link_nodes(SurfaceTopology& surface, Positions positions, Positions normals) {
  constexpr double unset = std::numeric_limits<double>::infinity();
  for (auto& node : surface.nodes) node.size = unset;
  for (int f = 0; f < std::ssize(surface.faces); ++f) {
    auto& face = surface.faces[f];
    face.size = unset;
    for (int side = 0; side < 4; ++side) {
      auto& node = surface.nodes[face.nodes[side]];
      const int next = face.nodes[(side + 1) % 4];
      const double length = norm(positions[next] - positions[face.nodes[side]]);
      node.neighbours.push_back(next);
      node.faces.push_back({f, 0});
      node.size = std::min(node.size, length);
      face.size = std::min(face.size, length);
    }
  }
  for (auto& node : surface.nodes) {
    for (auto& own : node.faces) {
      const auto alike = std::ranges::count_if(node.faces, [&](const auto& other) {
        return other.face == own.face || dot(normals[own.face], normals[other.face]) > cos_crease;
      });
      own.weight = 1 / static_cast<double>(alike);
    }
  }
}

/// Finds the ridges, the brinks and the patches, from the bend across each edge.
void classify_edges(SurfaceTopology& surface, Positions positions, Positions normals) {
  struct Side {
    int face;
    int index;
  };
  std::map<std::pair<int, int>, Side> unpaired;
  DisjointSets patches(surface.faces.size());
  for (int left = 0; left < std::ssize(surface.faces); ++left) {
    for (int side = 0; side < 4; ++side) {
      const int from = surface.faces[left].nodes[side];
      const int to = surface.faces[left].nodes[(side + 1) % 4];
      const auto twin = unpaired.extract({to, from});
      if (twin.empty()) {
        unpaired[{from, to}] = {left, side};
        continue;
      }
      const Side right = twin.mapped();
      const double cos_bend = dot(normals[left], normals[right.face]);
      const bool convex =
          dot(cross(normals[left], normals[right.face]), positions[to] - positions[from]) > 0;
      if (cos_bend > cos_crease) {
        patches.join(left, right.face);
      } else if (convex) {
        surface.faces[left].brinks[side] = surface.faces[right.face].brinks[right.index] = true;
      }
      if (convex && cos_bend < cos_ridge) {
        surface.ridges.push_back({.nodes = {from, to}, .faces = {left, right.face}});
      }
    }
  }
  for (int f = 0; f < std::ssize(surface.faces); ++f) surface.faces[f].patch = patches.find(f);
}

/// The length of the chain of ridges from `node` on, while it keeps within 30° of `direction`.
double run_beyond(int node, const Vec3& direction, const std::vector<std::vector<int>>& linked,
                  Positions positions) {
  double run = 0;
  while (true) {
    const auto next = std::ranges::find_if(linked[node], [&](int other) {
      return dot(normalized(positions[other] - positions[node]), direction) > cos_crease;
    });
    if (next == linked[node].end()) return run;
    run += norm(positions[*next] - positions[node]);
    node = *next;
  }
}

/// Measures the runs, and so tells corners, where a ridge ends, from the nodes along one.
void follow_ridges(SurfaceTopology& surface, Positions positions) {
  using enum SurfaceTopology::NodeKind;
  std::vector<std::vector<int>> linked(surface.nodes.size());
  for (const auto& ridge : surface.ridges) {
    linked[ridge.nodes[0]].push_back(ridge.nodes[1]);
    linked[ridge.nodes[1]].push_back(ridge.nodes[0]);
  }
  for (auto& edge : surface.ridges) {
    for (int end = 0; end < 2; ++end) {
      const int node = edge.nodes[end];
      const Vec3 outward = normalized(positions[node] - positions[edge.nodes[1 - end]]);
      edge.runs[end] = run_beyond(node, outward, linked, positions);
      auto& kind = surface.nodes[node].kind;
      kind = std::min(kind, edge.runs[end] > 0 ? ridge : corner);
    }
  }
}

void measure(SurfaceTopology& surface, Positions positions) {
  double area = 0;
  double volume = 0;
  double shortest_edge = std::numeric_limits<double>::infinity();
  for (const auto& face : surface.faces) {
    const Vec3 vector = area_vector(positions, face.nodes);
    area += norm(vector);
    for (const int node : face.nodes) volume += dot(vector, positions[node] - positions[0]) / 12;
    shortest_edge = std::min(shortest_edge, face.size);
  }
  surface.mean_edge = std::sqrt(area / static_cast<double>(surface.faces.size()));
  // Volume over area is a sixth of a cube's edge, and half of a plate's thickness.
  surface.greatest_flush_tolerance = shortest_edge / 20;
  surface.flush_tolerance = std::min(6 * volume / area / 2000, surface.greatest_flush_tolerance);
  surface.half_thickness = std::min(volume / area, shortest_edge / 2);
}

}  // namespace

SurfaceTopology::SurfaceTopology(std::span<const Vec3> positions,
                                 std::span<const std::array<int, 4>> quads) {
  int last_node = 0;
  for (const auto& quad : quads) {
    faces.push_back({.nodes = quad});
    last_node = std::max(last_node, std::ranges::max(quad));
  }
  nodes.resize(last_node + 1);
  const std::vector<Vec3> normals = face_normals(*this, positions);
  link_nodes(*this, positions, normals);
  classify_edges(*this, positions, normals);
  follow_ridges(*this, positions);
  measure(*this, positions);
}

}  // namespace cairn
