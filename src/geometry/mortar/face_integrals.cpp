#include "geometry/mortar/face_integrals.hpp"

#include <algorithm>
#include <optional>

#include "core/algebra/gauss_jordan.hpp"
#include "geometry/curved/face_map.hpp"

namespace cairn {
namespace {

using Square = std::array<FlatFace::CornerValues, 4>;

struct GaussPoint {
  double place = 0;  ///< from 0 to 1
  double weight = 0;
};

constexpr std::array<GaussPoint, 2> two_points{
    {{0.2113248654051871, 0.5}, {0.7886751345948129, 0.5}}};
constexpr std::array<GaussPoint, 3> three_points{
    {{0.1127016653792583, 5.0 / 18}, {0.5, 8.0 / 18}, {0.8872983346207417, 5.0 / 18}}};
constexpr std::array<GaussPoint, 6> six_points{{{0.0337652428984240, 0.0856622461895852},
                                                {0.1693953067668677, 0.1803807865240693},
                                                {0.3806904069584015, 0.2339569672863455},
                                                {0.6193095930415985, 0.2339569672863455},
                                                {0.8306046932331323, 0.1803807865240693},
                                                {0.9662347571015760, 0.0856622461895852}}};

/// Calls visit(point, area) for Gauss points on a fan of quadrilaterals that fills the polygon.
template <class Visit>
void for_each_point(const ConvexPolygon& polygon, std::span<const GaussPoint> rule,
                    const Visit& visit) {
  for (int i = 2; i < polygon.size(); i += 2) {
    const Vec2 a = polygon[i - 1] - polygon[0];
    const Vec2 b = polygon[std::min(i + 1, polygon.size() - 1)] - polygon[0];
    const Vec2 twist = polygon[i] - polygon[0] - a - b;
    for (const auto [u, u_weight] : rule) {
      for (const auto [v, v_weight] : rule) {
        visit(polygon[0] + u * a + v * (b + u * twist),
              u_weight * v_weight * cross(a + v * twist, b + u * twist));
      }
    }
  }
}

/// The patch test needs ∫ N exactly. It is a polynomial only on a parallelogram. A small cover
/// needs more points too, as they alone must fix the dual functions.
std::span<const GaussPoint> rule_for(const ElementFace& face, const FlatFace& flat,
                                     const Segment& segment, double cover) {
  const double distortion = std::max(flat.distortion(), segment.flat.distortion());
  if (distortion > 0.02 || flat.is_curved() || segment.flat.is_curved()) return six_points;
  const bool plain = !face.is_quadratic() && !segment.face.is_quadratic() && distortion < 1e-3;
  return plain && cover > 0.8 ? std::span<const GaussPoint>(two_points) : three_points;
}

template <std::size_t Size>
void add_products(const FlatFace::CornerValues& weighted, const std::array<double, Size>& values,
                  CornerIntegrals& integrals) {
  for (int j = 0; j < 4; ++j) {
    for (std::size_t k = 0; k < Size; ++k) integrals[j][k] += weighted[j] * values[k];
  }
}

/// The share of the dual multiplier, from `products`, which is ∫ Lⱼ Lₖ.
double dual_share(const FlatFace& flat, std::span<const Segment> segments,
                  const CornerIntegrals& products, double cover) {
  // A cut along one side leaves the share `cover` of the face. The standard multiplier then acts a
  // third of that from the rim, and the dual one 1 − cover beyond it.
  double share = cover / (3 - 2 * cover);
  for (int j = 0; j < flat.side_count() && cover < 1 - 1e-6; ++j) {
    Vec2 centroid;
    double area = 0;
    for (int k = 0; k < flat.side_count(); ++k) {
      centroid = centroid + products[j][k] * flat.corner(k);
      area += products[j][k];
    }
    centroid = 1 / area * centroid;
    const Vec2 way = flat.corner(j) - centroid;
    double farthest = 0;
    for (const Segment& segment : segments) {
      for (const Vec2 x : segment.polygon.vertices())
        farthest = std::max(farthest, dot(x - centroid, way));
    }
    share = std::min(share, farthest / dot(way, way));
  }
  // Nearly full covers keep sparse rows, and slivers, whose dual is ill-conditioned, have none.
  return std::clamp(1.02 * share - 0.01, 0.0, 1.0);
}

/// C of Φ = C L.
Square mixture(const CornerIntegrals& products, int sides, double share) {
  Square inverse{};
  if (share > 0) {
    for (int j = 0; j < sides; ++j) std::copy_n(products[j].begin(), 4, inverse[j].begin());
    invert_definite(inverse, sides);
  }
  for (int j = 0; j < sides; ++j) {
    const double area = products[j][0] + products[j][1] + products[j][2] + products[j][3];
    for (double& entry : inverse[j]) entry *= share * area;
    inverse[j][j] += 1 - share;
  }
  return inverse;
}

CornerIntegrals mixed(const Square& mixture, const CornerIntegrals& standard) {
  CornerIntegrals integrals{};
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < 8; ++k) integrals[j][k] += mixture[j][i] * standard[i][k];
    }
  }
  return integrals;
}

std::array<Vec3, 4> mixed(const Square& mixture, const std::array<Vec3, 4>& standard) {
  std::array<Vec3, 4> integrals{};
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < 4; ++i) integrals[j] += mixture[j][i] * standard[i];
  }
  return integrals;
}

}  // namespace

CornerIntegrals integrate_multipliers(const ElementFace& face, const FlatFace& flat,
                                      std::span<Segment> segments,
                                      std::span<const Vec3> first_positions,
                                      std::span<const Vec3> second_positions) {
  double covered = 0;
  for (const Segment& segment : segments) covered += segment.polygon.area();
  const double cover = std::min(1.0, covered / flat.area());

  CornerIntegrals products{};
  CornerIntegrals quadratic{};
  for (Segment& segment : segments) {
    CornerIntegrals other{};
    std::optional<std::array<FaceMap, 2>> maps;
    if (segment.is_curved) maps = {{{face, first_positions}, {segment.face, second_positions}}};
    for_each_point(segment.polygon, rule_for(face, flat, segment, cover), [&](Vec2 x, double area) {
      const FlatFace::CornerValues own = flat.linear_values(x);
      const FlatFace::CornerValues weighted{area * own[0], area * own[1], area * own[2],
                                            area * own[3]};
      add_products(weighted, own, products);
      if (face.is_quadratic())
        add_products(weighted, quadratic_weights(own, flat.side_count()), quadratic);
      if (segment.flat.side_count() == 0) return;
      const FlatFace::CornerValues under = segment.flat.linear_values(x);
      if (maps) {
        const auto& [first, second] = *maps;
        const auto foot = second.foot_of(first.at(first.place_of(own)), second.place_of(under));
        add_products(weighted, second.weights_at(foot), other);
        const Vec3 normal = second.normal_at(foot);
        for (int j = 0; j < 4; ++j) segment.normals[j] += weighted[j] * normal;
      } else if (segment.face.is_quadratic()) {
        add_products(weighted, quadratic_weights(under, segment.flat.side_count()), other);
      } else {
        add_products(weighted, under, other);
      }
    });
    segment.integrals = other;
  }

  const Square mix =
      mixture(products, flat.side_count(), dual_share(flat, segments, products, cover));
  for (Segment& segment : segments) {
    segment.integrals = mixed(mix, segment.integrals);
    if (segment.is_curved) segment.normals = mixed(mix, segment.normals);
  }
  return mixed(mix, face.is_quadratic() ? quadratic : products);
}

}  // namespace cairn
