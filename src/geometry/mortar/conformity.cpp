#include "geometry/mortar/conformity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/algebra/gauss_jordan.hpp"
#include "core/rotation.hpp"
#include "geometry/curved/face_map.hpp"

namespace cairn {
namespace {

/// A sharper bend between two facets is an edge, and not the faceting of a round surface.
constexpr double greatest_faceting = 0.6;

// The curvature of the gap, over the sum of the surfaces' own:
constexpr double following_ratio = 0.2;
constexpr double parting_ratio = 0.6;

Curving curving_of_element(const Surface& surface, int facet) {
  const ElementFace face = surface.topology().whole_face(facet);
  const FaceMap map(face, surface.positions());
  const SmoothPoint centre = map.point_at(map.centre());
  const Principals principals = curvatures_at(centre);
  Curving curving{principals.most, principals.least};
  curving.scale =
      std::max({curving.most, -curving.least, surface.topology().faces[facet].curvature});
  for (int i = 0; i < face.side_count(); ++i) {
    const Vec3 arm = surface.positions()[face.corners[i]] - centre.position;
    curving.span = std::max(curving.span, 2 * norm(arm));
    curving.turn = std::max(curving.turn, 2 * norm(centre.bend(arm, normalized(arm))));
  }
  curving.length = curving.span;
  // A parabola misses its circle by R θ⁴ / 512, and an irregular mesh by several times that.
  curving.sag = curving.span * std::pow(curving.turn, 3) / 128;
  return curving;
}

/// Of the paraboloid that fits the nodes around a facet best. None if those are too few.
std::optional<Principals> mean_curvatures(const Surface& surface, int facet) {
  const SurfaceTopology& topology = surface.topology();
  const BilinearFace& own = surface.face(facet);
  const double length = std::sqrt(own.unit_area);
  const Mat3 frame = 1 / length * frame_around(own.normal);
  std::array<std::array<double, 6>, 6> products{};
  std::array<double, 6> sums{};
  const auto add = [&](int node) {
    const auto [x, y, z] = (frame * (surface.positions()[node] - own.centre)).components;
    const std::array terms{x * x / 2, x * y, y * y / 2, x, y, 1.0};
    for (int i = 0; i < 6; ++i) {
      sums[i] -= terms[i] * z;
      for (int j = 0; j < 6; ++j) products[i][j] += terms[i] * terms[j];
    }
  };
  for (int corner = 0; corner < 3; ++corner) {
    for (const auto& around : topology.nodes[topology.faces[facet].nodes[corner]].faces) {
      if (dot(surface.face(around.face).normal, own.normal) < 0.7) continue;
      std::ranges::for_each(topology.faces[around.face].nodes, add);
    }
  }
  for (int i = 0; i < 3; ++i) products[i][i] += 1e-4;  // for a strip that is one facet wide
  if (!invert_definite(products)) return std::nullopt;
  const auto curvature = [&](int i) {
    return std::inner_product(sums.begin(), sums.end(), products[i].begin(), 0.0) / length;
  };
  return Principals::of(curvature(0), curvature(1), curvature(2));
}

}  // namespace

Curving Curving::at(const Surface& surface, int facet) {
  const SurfaceTopology::Face& face = surface.topology().faces[facet];
  if (face.is_curved()) return curving_of_element(surface, facet);
  Curving curving;
  for (int side = 0; side < side_count(face.nodes); ++side) {
    if (face.bends[side] == SurfaceTopology::Bend::brink) continue;
    const Vec3 turn = surface.face(face.beyond[side]).normal - surface.face(facet).normal;
    const Vec3 way = surface.face(face.beyond[side]).centre - surface.face(facet).centre;
    const double product = dot(turn, way);
    if (product == 0 || squared_norm(turn) > greatest_faceting * greatest_faceting) continue;
    curving.most = std::max(curving.most, product / squared_norm(way));
    curving.least = std::min(curving.least, product / squared_norm(way));
    curving.turn = std::max(curving.turn, norm(turn));
    curving.sag = std::max(curving.sag, std::abs(product) / 8);
    curving.length = std::max(curving.length, norm(way));
  }
  // The facets of an unstructured mesh zigzag about their surface, so each alone says little.
  if (side_count(face.nodes) == 3 && curving.turn > 1e-3) {
    if (const auto mean = mean_curvatures(surface, facet)) {
      curving.most = mean->most;
      curving.least = mean->least;
    }
  }
  curving.scale = std::max(curving.most, -curving.least);
  if (surface.topology().whole_face(facet).is_quadratic()) curving.turn *= 3;
  return curving;
}

Conformity::Conformity(const Curving& first, const Curving& second) {
  const double scale = first.scale + second.scale;
  if (scale == 0) return;
  // Two hollow surfaces meet rim to rim, where only the rows keep them from slipping past.
  const double hollow = std::min(-first.least - first.most, -second.least - second.most);
  // The greatest curvature of the gap, if the two lie in the way that suits them best.
  const double parting =
      std::max(std::abs(first.most + second.least), std::abs(first.least + second.most)) -
      std::max(hollow, 0.0);
  share =
      std::clamp((parting_ratio - parting / scale) / (parting_ratio - following_ratio), 0.0, 1.0);
  // A curved element may border on a flattened one, whose rows need it whole.
  const bool has_curved = first.span > 0 || second.span > 0;
  turn = (has_curved ? 1 : share) * (first.turn + second.turn);
  // A face spans at most one crease of much larger facets.
  sag = 2 * share * (first.sag + std::min(second.sag, first.length * second.turn / 4));
  crease = second.span > 0 ? 0 : (1 - share) * second.turn;
  if (has_curved) bulge = scale * std::pow(std::max(first.span, second.span), 2) / 8;
}

}  // namespace cairn
