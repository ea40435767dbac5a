#include "geometry/faceting.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/mortar/conformity.hpp"

namespace cairn {
namespace {

constexpr double cos_same_surface = 0.8;

/// The normal at a node of the round surface on which `facet` lies. These weights are exact on a
/// sphere (Max, "Weights for computing vertex normals from facet normals").
Vec3 round_normal(const Surface& surface, int node, int facet) {
  const auto positions = surface.positions();
  Vec3 sum;
  for (const auto& around : surface.topology().nodes[node].faces) {
    const Facet& nodes = surface.topology().faces[around.face].nodes;
    const double cosine = dot(surface.face(around.face).normal, surface.face(facet).normal);
    if (cosine < cos_same_surface) continue;
    const int sides = side_count(nodes);
    const auto corner = std::ranges::find(nodes, node) - nodes.begin();
    const Vec3 next = positions[nodes[(corner + 1) % sides]] - positions[node];
    const Vec3 last = positions[nodes[(corner + sides - 1) % sides]] - positions[node];
    sum += cross(next, last) / (squared_norm(next) * squared_norm(last));
  }
  return normalized(sum);
}

struct Rounding {
  double height = 0;  ///< of the point above the round surface
  Curving curving{};
};

/// Above the point x = Σ wₖ xₖ of a facet, a quadric with the normals nₖ at the nodes lies at the
/// height ½ Σ wₖ (xₖ − x) · nₖ.
Rounding rounding_at(const IndexedOutline& outline, const Vec3& point, const Vec3& outward,
                     double size) {
  if (outline.index == nullptr) return {};
  const Surface& surface = *outline.index->surface;
  int facet = -1;
  double least = BoundingBox::far;
  outline.index->faces.for_each_overlap(BoundingBox{point, point}.grown(size / 4), [&](int face) {
    const BilinearFace& shape = surface.face(face);
    double xi = 0;
    double eta = 0;
    if (dot(shape.normal, outward) < cos_same_surface || !shape.locate(point, xi, eta)) return;
    const double miss = std::max(0.0, std::ranges::max(shape.overhangs(xi, eta))) * size +
                        std::abs(dot(point - shape.centre, shape.normal));
    if (miss >= least) return;
    least = miss;
    facet = face;
  });
  if (facet < 0) return {};
  Rounding rounding{.curving = Curving::at(surface, facet)};
  const SurfaceTopology::Face& face = surface.topology().faces[facet];
  if (face.is_curved()) return rounding;
  const FaceMap map({face.nodes}, surface.positions());
  const SmoothPoint foot = map.point_at(map.foot_of(point, map.centre()));
  rounding.height = dot(point - foot.position, foot.normal);
  for (const auto [node, weight] : std::span(foot.terms).first(foot.count)) {
    rounding.height -=
        weight / 2 *
        dot(surface.positions()[node] - foot.position, round_normal(surface, node, facet));
  }
  return rounding;
}

}  // namespace

FacetingError faceting_error(const IndexedOutline& first, const IndexedOutline& second,
                             const Touch& touch) {
  const Rounding a = rounding_at(first, touch.point, -touch.normal, touch.size);
  const Rounding b = rounding_at(second, second_point(touch), touch.normal, touch.size);
  // A convex facet may be a real flat between chamfers. Only a partner that follows it shows that
  // it was meant to be round.
  const bool follows = Conformity(a.curving, b.curving).share > 0.5;
  FacetingError error;
  for (const auto& [height, curving] : {a, b}) {
    error.correction += follows ? height : std::max(height, 0.0);
    error.doubt +=
        curving.span > 0 ? curving.sag / 2 : curving.sag * curving.turn * curving.turn / 4;
  }
  return error;
}

}  // namespace cairn
