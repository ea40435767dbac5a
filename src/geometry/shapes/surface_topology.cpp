#include "geometry/shapes/surface_topology.hpp"

#include <algorithm>
#include <limits>

#include "core/disjoint_sets.hpp"
#include "geometry/bounding_box.hpp"
#include "geometry/curved/face_map.hpp"
#include "geometry/shapes/twin_sides.hpp"

namespace cairn {
namespace {

constexpr double cos_ridge = 1 - 1.5e-6;   // 0.1°: a gentler bend is the rounding of a flat face
constexpr double cos_valley = 1 - 3.8e-5;  // 0.5°
constexpr double cos_crease = 0.866;       // 30°: a sharper bend parts two patches

using Positions = std::span<const Vec3>;
using Bend = SurfaceTopology::Bend;

std::vector<Vec3> face_normals(const SurfaceTopology& surface, Positions positions) {
  std::vector<Vec3> normals;
  for (const auto& face : surface.faces) {
    normals.push_back(normalized(area_vector(positions, face.nodes)));
  }
  return normals;
}

/// Fills in each node's neighbours and faces, and the sizes.
void link_nodes(SurfaceTopology& surface, Positions positions) {
  constexpr double unset = std::numeric_limits<double>::infinity();
  for (auto& node : surface.nodes) node.size = unset;
  for (int f = 0; f < std::ssize(surface.faces); ++f) {
    auto& face = surface.faces[f];
    face.size = unset;
    const int sides = side_count(face.nodes);
    for (int side = 0; side < sides; ++side) {
      auto& node = surface.nodes[face.nodes[side]];
      const int next = face.nodes[(side + 1) % sides];
      const double length = norm(positions[next] - positions[face.nodes[side]]);
      node.neighbours.push_back(next);
      node.faces.push_back({f, 0});
      node.size = std::min(node.size, length);
      face.size = std::min(face.size, length);
    }
  }
}

/// Weighs a node's faces, or else its edges, so that they sum to a shift about one unit inward.
void weigh_way_inward(SurfaceTopology::Node& node, const Vec3& position, Positions positions,
                      Positions normals) {
  Vec3 by_faces;
  for (auto& own : node.faces) {
    const auto alike = std::ranges::count_if(node.faces, [&](const auto& other) {
      return other.face == own.face || dot(normals[own.face], normals[other.face]) > cos_crease;
    });
    own.weight = 1 / static_cast<double>(alike);
    by_faces -= own.weight * normals[own.face];
  }
  const auto min_depth = [&](const Vec3& shift) {
    double least = BoundingBox::far;
    for (const auto& own : node.faces) least = std::min(least, -dot(shift, normals[own.face]));
    return least;
  };
  if (min_depth(by_faces) > 0.7 && !node.on_rim) return;

  Vec3 by_edges;
  for (const int next : node.neighbours) by_edges += normalized(positions[next] - position);
  const double length = norm(by_edges);
  if (length < 1e-6) return;
  const double slope = min_depth(by_edges) / length;
  constexpr double min_slope = 0.2;  // keeps the shift of a needle's tip within five units
  if (node.on_rim) {
    node.edge_weight = 1 / length;
  } else if (slope > 0 && (slope > min_depth(normalized(by_faces)) || min_depth(by_faces) < 0.1)) {
    node.edge_weight = 1 / (length * std::max(slope, min_slope));
  }
}

/// The bend between two faces. The unit vector `tangent` has the first on its left.
Bend bend_between(const Vec3& left, const Vec3& right, const Vec3& tangent) {
  const double cosine = dot(left, right);
  const double sine = dot(cross(left, right), tangent);
  const bool folded_back = cosine < 0 && sine > -1e-9;
  if (sine <= 0 && !folded_back) return cosine < cos_valley ? Bend::valley : Bend::flat;
  if (cosine >= cos_ridge) return Bend::flat;
  return cosine > cos_crease ? Bend::crest : Bend::brink;
}

/// Finds the bend across each edge, and so the ridges and a sheet's rim.
void classify_edges(SurfaceTopology& surface, Positions positions, std::span<const Facet> facets,
                    Positions normals) {
  const auto twins = twin_sides(positions, facets);
  for (int left = 0; left < std::ssize(facets); ++left) {
    const int sides = side_count(facets[left]);
    surface.faces[left].beyond.fill(left);
    for (int side = 0; side < sides; ++side) {
      const auto [right, right_side] = twins[left][side];
      if (right < 0 || right > left) continue;
      const int from = facets[left][side];
      const int to = facets[left][(side + 1) % sides];
      // A face without an area has no normal, and bends nothing.
      const double cosine = dot(normals[left], normals[right]);
      const Bend bend = normals[left] == Vec3{} || normals[right] == Vec3{}
                            ? Bend::flat
                            : bend_between(normals[left], normals[right],
                                           normalized(positions[to] - positions[from]));
      surface.faces[left].bends[side] = surface.faces[right].bends[right_side] = bend;
      surface.faces[left].beyond[side] = right;
      surface.faces[right].beyond[right_side] = left;
      if (bend == Bend::crest || bend == Bend::brink) {
        surface.ridges.push_back({.nodes = {from, to}, .faces = {left, right}});
      }
      if (bend == Bend::valley) surface.nodes[from].is_saddle = surface.nodes[to].is_saddle = true;
      if (bend != Bend::brink) continue;
      surface.faces[left].brinks |= 1 << side;
      surface.faces[right].brinks |= 1 << right_side;
      if (cosine < -1 + 1e-12) surface.nodes[from].on_rim = surface.nodes[to].on_rim = true;
    }
  }
}

/// A node touches a patch once. In a valley it must touch both slopes, so they stay apart.
void find_patches(SurfaceTopology& surface, Positions normals) {
  auto& faces = surface.faces;
  DisjointSets patches(faces.size());
  const auto for_each_bend = [&](Bend bend, auto visit) {
    for (int f = 0; f < std::ssize(faces); ++f) {
      for (int side = 0; side < side_count(faces[f].nodes); ++side) {
        const Bend true_bend = faces[f].is_smooth(side) ? Bend::flat : faces[f].bends[side];
        if (true_bend == bend) visit(f, faces[f].beyond[side]);
      }
    }
  };
  for (auto& face : faces) face.by_valley = false;
  for_each_bend(Bend::flat, [&](int f, int other) { patches.join(f, other); });
  for_each_bend(Bend::valley,
                [&](int f, int) { surface.has_valleys = faces[patches.find(f)].by_valley = true; });
  for (int f = 0; f < std::ssize(faces); ++f) faces[f].by_valley = faces[patches.find(f)].by_valley;
  for_each_bend(Bend::crest, [&](int f, int other) {
    if (!faces[f].by_valley && !faces[other].by_valley) patches.join(f, other);
  });
  for (int f = 0; f < std::ssize(faces); ++f) faces[f].patch = patches.find(f);
  for_each_bend(Bend::valley, [&](int f, int other) {
    if (dot(normals[f], normals[other]) > cos_crease) patches.join(f, other);
  });
  for (int f = 0; f < std::ssize(faces); ++f) faces[f].round_patch = patches.find(f);
}

/// The length of the chain of ridges from `node` on, while it keeps within 30° of `direction`.
/// Runs are compared with overlaps, which are shorter than an edge, so eight links are enough.
double run_beyond(int node, const Vec3& direction, const std::vector<std::vector<int>>& linked,
                  Positions positions) {
  double run = 0;
  for (int link = 0; link < 8; ++link) {
    const auto next = std::ranges::find_if(linked[node], [&](int other) {
      return dot(normalized(positions[other] - positions[node]), direction) > cos_crease;
    });
    if (next == linked[node].end()) break;
    run += norm(positions[*next] - positions[node]);
    node = *next;
  }
  return run;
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

void find_nodes_between(SurfaceTopology& surface, Positions positions) {
  constexpr double cos_straight = 1 - 1e-9;
  for (int n = 0; n < std::ssize(surface.nodes); ++n) {
    auto& node = surface.nodes[n];
    node.is_between = node.kind == SurfaceTopology::NodeKind::flat;
    if (node.kind != SurfaceTopology::NodeKind::ridge) continue;
    for (const int from : node.neighbours) {
      const Vec3 ahead = normalized(positions[n] - positions[from]);
      node.is_between |= std::ranges::any_of(node.neighbours, [&](int to) {
        return dot(normalized(positions[to] - positions[n]), ahead) > cos_straight;
      });
    }
  }
}

void measure(SurfaceTopology& surface, Positions positions) {
  double area = 0;
  double volume = 0;
  double squares = 0;  // a triangle counts as half of one
  double shortest_edge = BoundingBox::far;
  for (const auto& face : surface.faces) {
    const Vec3 vector = area_vector(positions, face.nodes);
    area += norm(vector);
    for (const int node : face.nodes) volume += dot(vector, positions[node] - positions[0]) / 12;
    squares += side_count(face.nodes) == 4 ? 1 : 0.5;
    if (side_count(face.nodes) == 4) shortest_edge = std::min(shortest_edge, face.size);
  }
  const BoundingBox box = BoundingBox::around(positions.first(surface.nodes.size()));
  const double extent = norm(box.upper - box.lower);
  const bool only_triangles = shortest_edge == BoundingBox::far;
  surface.is_sheet = volume < 1e-12 * area * extent;
  surface.is_hull = only_triangles && !surface.is_sheet && !surface.has_valleys;
  surface.is_convex = surface.is_hull || (!only_triangles && surface.faces.size() == 6);
  surface.mean_edge = std::sqrt(area / squares);

  // A short edge of a quadrilateral marks a thin part. That of a triangle is an accident of
  // meshing.
  if (only_triangles) shortest_edge = surface.mean_edge;
  // Volume over area is a sixth of a cube's edge, and half of a plate's thickness.
  const double cube_edge = surface.is_sheet ? extent : 6 * volume / area;
  auto sides = (box.upper - box.lower).components;
  std::ranges::sort(sides);
  surface.breadth = sides[1];
  surface.thickness = surface.is_sheet ? extent : std::min(cube_edge, sides[0]);
  surface.greatest_flush_tolerance = shortest_edge / 20;
  surface.flush_tolerance = std::min(cube_edge / 2000, surface.greatest_flush_tolerance);
  surface.half_thickness = surface.is_sheet ? 0 : std::min(volume / area, shortest_edge / 2);

  if (!only_triangles) return;
  const double min_size = std::min(surface.mean_edge, cube_edge) / 4;
  for (auto& node : surface.nodes) node.size = std::max(node.size, min_size);
  for (auto& face : surface.faces) face.size = std::max(face.size, min_size);
}

/// Finds the curvature of each quadratic face, and how far it is from its facets.
void find_curved_faces(SurfaceTopology& surface, Positions positions) {
  constexpr double min_turn = 2e-3;  // over a facet, as for a ridge
  for (auto& face : surface.faces) {
    const ElementFace& whole = surface.element_faces[face.whole];
    if (!whole.is_quadratic()) continue;
    const FaceMap map(whole, positions);
    const Principals curvatures = curvatures_at(map.point_at(map.centre()));
    const double curvature = std::max(curvatures.most, -curvatures.least);
    if (curvature * norm(positions[whole.corners[1]] - positions[whole.corners[0]]) < 2 * min_turn)
      continue;
    face.curvature = curvature;
    for (int i = 0; i < 4; ++i) {
      for (const int other : {(i + 1) % 4, (i + 2) % 4}) {
        const Vec3 middle = 0.5 * (positions[face.nodes[i]] + positions[face.nodes[other]]);
        surface.sag =
            std::max(surface.sag, norm(middle - map.at(map.foot_of(middle, map.centre()))));
      }
    }
  }
}

/// Quadratic elements of one round surface meet at a slight kink, which is 2° with 8 to a circle.
void find_rounded_sides(SurfaceTopology& surface, Positions positions) {
  constexpr double greatest_kink = 0.15;
  const auto normal_near = [&](int whole, const Vec3& point) {
    const FaceMap map(surface.element_faces[whole], positions);
    return map.normal_at(map.foot_of(point, map.centre()));
  };
  for (auto& face : surface.faces) {
    const int sides = side_count(face.nodes);
    for (int side = 0; side < sides; ++side) {
      const auto& next = surface.faces[face.beyond[side]];
      if (!face.is_curved() && !next.is_curved()) continue;
      const Vec3 middle =
          0.5 * (positions[face.nodes[side]] + positions[face.nodes[(side + 1) % sides]]);
      if (norm(normal_near(face.whole, middle) - normal_near(next.whole, middle)) < greatest_kink) {
        face.rounded |= 1 << side;
      }
    }
  }
}

std::vector<Facet> flat_parts(std::span<const ElementFace> whole_faces) {
  std::vector<Facet> facets;
  for (const ElementFace& face : whole_faces) {
    if (!face.is_quadratic()) {
      facets.push_back(face.corners);
      continue;
    }
    const int sides = face.side_count();
    const auto& middles = face.middles;
    for (int i = 0; i < sides; ++i) {
      const int before = middles[(i + sides - 1) % sides];
      facets.push_back({face.corners[i], middles[i], before, before});
    }
    facets.push_back({middles[0], middles[1], middles[2], middles[sides - 1]});
  }
  return facets;
}

}  // namespace

SurfaceTopology::SurfaceTopology(std::span<const Vec3> positions, std::span<const Facet> facets) {
  int last_node = 0;
  faces.reserve(facets.size());
  for (const Facet& facet : facets) {
    faces.push_back({.nodes = facet, .whole = static_cast<int>(faces.size())});
    last_node = std::max(last_node, std::ranges::max(facet));
  }
  nodes.resize(last_node + 1);
  const std::vector<Vec3> normals = face_normals(*this, positions);
  link_nodes(*this, positions);
  classify_edges(*this, positions, facets, normals);
  for (int n = 0; n <= last_node; ++n) weigh_way_inward(nodes[n], positions[n], positions, normals);
  find_patches(*this, normals);
  follow_ridges(*this, positions);
  find_nodes_between(*this, positions);
  measure(*this, positions);
}

SurfaceTopology::SurfaceTopology(std::span<const Vec3> positions,
                                 std::span<const ElementFace> whole_faces)
    : SurfaceTopology(positions, flat_parts(whole_faces)) {
  if (faces.size() == whole_faces.size()) return;
  element_faces.assign(whole_faces.begin(), whole_faces.end());
  auto part = faces.begin();
  for (int f = 0; f < std::ssize(whole_faces); ++f) {
    const int parts = whole_faces[f].is_quadratic() ? whole_faces[f].side_count() + 1 : 1;
    for (int i = 0; i < parts; ++i) (part++)->whole = f;
  }
  find_curved_faces(*this, positions);
  if (sag == 0) return;
  find_rounded_sides(*this, positions);
  find_patches(*this, face_normals(*this, positions));
}

}  // namespace cairn
