#include "geometry/shapes/weld.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "geometry/box_tree.hpp"

namespace cairn {
namespace {

using Edge = std::pair<int, int>;  ///< the lesser node first

Edge edge_of(const Facet& face, int side) { return std::minmax(face[side], face[(side + 1) % 3]); }

BoxTree tree_of(std::span<const Vec3> points) {
  std::vector<BoundingBox> boxes;
  for (const Vec3& point : points) boxes.push_back({point, point});
  return BoxTree(boxes);
}

/// Each three of `corners` as a face, with equal corners as one node.
Facets share_equal_corners(std::span<const Vec3> corners) {
  std::vector<int> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order,
                    [&](int a, int b) { return corners[a].components < corners[b].components; });
  Facets facets;
  facets.faces.resize(corners.size() / 3);
  for (const int corner : order) {
    if (facets.nodes.empty() || facets.nodes.back() != corners[corner]) {
      facets.nodes.push_back(corners[corner]);
    }
    Facet& face = facets.faces[corner / 3];
    face[corner % 3] = static_cast<int>(facets.nodes.size()) - 1;
    face[3] = face[2];
  }
  return facets;
}

void merge_close_nodes(Facets& facets, double tolerance) {
  const BoxTree tree = tree_of(facets.nodes);
  std::vector<int> merged(facets.nodes.size(), -1);
  for (int node = 0; node < std::ssize(merged); ++node) {
    if (merged[node] >= 0) continue;
    const Vec3& x = facets.nodes[node];
    tree.for_each_overlap(BoundingBox{x, x}.grown(tolerance), [&](int other) {
      if (merged[other] < 0) merged[other] = node;
    });
  }
  for (Facet& face : facets.faces) {
    for (int& node : face) node = merged[node];
  }
}

void drop_slivers_and_repeats(Facets& facets, double tolerance) {
  for (Facet& face : facets.faces) {
    std::sort(face.begin(), face.begin() + 3);
    face[3] = face[2];
  }
  std::erase_if(facets.faces, [&](const Facet& face) {
    const Vec3 a = facets.nodes[face[1]] - facets.nodes[face[0]];
    const Vec3 b = facets.nodes[face[2]] - facets.nodes[face[0]];
    return norm(cross(a, b)) <= tolerance * std::max({norm(a), norm(b), norm(a - b)});
  });
  std::ranges::sort(facets.faces);
  facets.faces.erase(std::unique(facets.faces.begin(), facets.faces.end()), facets.faces.end());
}

/// The edges that have one face.
std::vector<Edge> loose_edges(const Facets& facets) {
  std::vector<Edge> edges;
  for (const Facet& face : facets.faces) {
    for (int side = 0; side < 3; ++side) edges.push_back(edge_of(face, side));
  }
  std::ranges::sort(edges);
  std::vector<Edge> loose;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const bool shared =
        (i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i]);
    if (!shared) loose.push_back(edges[i]);
  }
  return loose;
}

/// The ends of loose edges that lie inside other loose edges, in order along each.
std::map<Edge, std::vector<int>> find_junctions(const Facets& facets, double tolerance) {
  const std::vector<Edge> loose = loose_edges(facets);
  std::vector<int> ends;
  for (const auto& [from, to] : loose) ends.insert(ends.end(), {from, to});
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::vector<Vec3> points(ends.size());
  std::ranges::transform(ends, points.begin(), [&](int node) { return facets.nodes[node]; });
  const BoxTree tree = tree_of(points);

  std::map<Edge, std::vector<int>> junctions;
  for (const Edge& edge : loose) {
    const std::array line{facets.nodes[edge.first], facets.nodes[edge.second]};
    const Vec3 tangent = normalized(line[1] - line[0]);
    const auto along = [&](int node) { return dot(facets.nodes[node] - line[0], tangent); };
    std::vector<int> inside;
    tree.for_each_overlap(BoundingBox::around(line).grown(tolerance), [&](int end) {
      const int node = ends[end];
      if (node != edge.second && along(node) > 0 && along(node) < along(edge.second) &&
          norm(cross(points[end] - line[0], tangent)) <= tolerance) {
        inside.push_back(node);
      }
    });
    std::ranges::sort(inside, {}, along);
    if (!inside.empty()) junctions[edge] = std::move(inside);
  }
  return junctions;
}

/// Replaces a triangle that has junctions on a side with a fan from the opposite corner.
void split_at_junctions(Facets& facets, double tolerance) {
  auto junctions = find_junctions(facets, tolerance);
  // The fan goes to the end of the list, where its outer triangles are split in their turn.
  for (std::size_t f = 0; f < facets.faces.size() && !junctions.empty(); ++f) {
    const Facet face = facets.faces[f];
    for (int side = 0; side < 3; ++side) {
      const auto found = junctions.extract(edge_of(face, side));
      if (found.empty()) continue;
      const int apex = face[(side + 2) % 3];
      int from = found.key().first;
      found.mapped().push_back(found.key().second);
      for (const int to : found.mapped()) {
        facets.faces.push_back({std::exchange(from, to), to, apex, apex});
      }
      facets.faces[f].fill(apex);  // without an area, so it is dropped
      break;
    }
  }
}

}  // namespace

Facets weld(std::span<const Triangle> triangles) {
  std::vector<Vec3> corners;
  for (const Triangle& triangle : triangles) {
    if (std::ranges::all_of(triangle, is_finite)) {
      corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
  }
  if (corners.empty()) return {};
  const BoundingBox box = BoundingBox::around(corners);
  const double greatest = std::ranges::max(componentwise_max(box.upper, -box.lower).components);
  const double tolerance = std::min(2e-6 * greatest, 1e-4 * norm(box.upper - box.lower));

  Facets facets = share_equal_corners(corners);
  merge_close_nodes(facets, tolerance);
  drop_slivers_and_repeats(facets, tolerance);
  split_at_junctions(facets, tolerance);
  // A fan's triangles may be narrow, but dropping them would open the wall again.
  drop_slivers_and_repeats(facets, 1e-6 * tolerance);
  drop_unused_nodes(facets);
  return facets;
}

}  // namespace cairn
