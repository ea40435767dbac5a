#include "geometry/curved/track.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace cairn {
namespace {

/// A contact point glides by about one facet, and a fan of slender triangles may have this many in
/// that.
constexpr int max_hops = 16;

/// A ridge goes on through a node at which it turns by less than 37°.
constexpr double cos_onward = 0.8;

int corner_of(const Facet& facet, int node) {
  return static_cast<int>(std::ranges::find(facet, node) - facet.begin());
}

/// Of the facets that have all of the point's nodes, the one that looks most along `outward`.
int facet_with(const Surface& surface, const SurfacePoint& point, const Vec3& outward) {
  const SurfaceTopology& topology = surface.topology();
  const auto rank = [&](const SurfaceTopology::WeightedFace& around) {
    const Facet& nodes = topology.faces[around.face].nodes;
    const auto shared = std::ranges::count_if(std::span(point.nodes).first(point.count),
                                              [&](int node) { return corner_of(nodes, node) < 4; });
    return std::pair(shared, dot(surface.face(around.face).normal, outward));
  };
  return std::ranges::max(topology.nodes[point.nodes[0]].faces, {}, rank).face;
}

}  // namespace

Track Track::face_under(const Surface& surface, const SurfacePoint& point, const Vec3& outward) {
  return {surface, Kind::face, facet_with(surface, point, outward), 0};
}

Track Track::through(const Surface& surface, const SurfacePoint& point, const Vec3& outward) {
  const SurfaceTopology& topology = surface.topology();
  const int node = point.nodes[0];
  std::vector<Track> sharp;
  for (const auto& around : topology.nodes[node].faces) {
    const SurfaceTopology::Face& face = topology.faces[around.face];
    const Track side(surface, Kind::ridge, around.face, corner_of(face.nodes, node));
    if (!face.is_smooth(side.side_) && (point.count == 1 || side.node(1) == point.nodes[1])) {
      sharp.push_back(side);
    }
  }
  if (sharp.empty()) return face_under(surface, point, outward);
  Track track = sharp.front();
  if (point.count == 1 && (sharp.size() != 2 || !Track(track).pass_node(false))) {
    track.kind_ = Kind::corner;
  }
  return track;
}

int Track::node(int offset) const {
  const Facet& nodes = surface_->topology().faces[facet_].nodes;
  return nodes[(side_ + offset) % side_count(nodes)];
}

double Track::curved_span() const {
  if (plane_ != nullptr || kind_ == Kind::corner) return 0;
  const auto& faces = surface_->topology().faces;
  const SurfaceTopology::Face& face = faces[facet_];
  if (!face.is_curved() && (kind_ == Kind::face || !faces[face.beyond[side_]].is_curved()))
    return 0;
  double span = 0;
  for (int i = 0; i < side_count(face.nodes); ++i) {
    span =
        std::max(span, norm(surface_->positions()[node(i + 1)] - surface_->positions()[node(i)]));
  }
  return span;
}

void Track::cross_facets(const Vec3& point) {
  int previous = -1;
  for (int hop = 0; hop < max_hops; ++hop) {
    const SurfaceTopology::Face& links = surface_->topology().faces[facet_];
    const BilinearFace& shape = surface_->face(facet_);
    const Vec3 arm = point - shape.centre;
    double xi = dot(shape.duals[0], arm);
    double eta = dot(shape.duals[1], arm);
    shape.locate(point, xi, eta);  // far outside it fails, and the guess then shows the way
    const auto beyond = shape.overhangs(xi, eta);
    int exit = -1;
    overrun_ = 0;
    for (int side = 0; side < side_count(links.nodes); ++side) {
      if (beyond[side] <= 0) continue;
      if (!links.is_smooth(side)) {
        overrun_ = std::max(overrun_, beyond[side] * shape.overhang_unit(side));
      } else if (links.beyond[side] != previous && (exit < 0 || beyond[side] > beyond[exit])) {
        exit = side;
      }
    }
    if (exit < 0) return;
    previous = std::exchange(facet_, links.beyond[exit]);
  }
}

bool Track::pass_node(bool is_forward) {
  const SurfaceTopology& topology = surface_->topology();
  const auto positions = surface_->positions();
  const int end = node(is_forward ? 1 : 0);
  const Vec3 ahead = normalized(positions[end] - positions[node(is_forward ? 0 : 1)]);
  const auto side_at = [&](const SurfaceTopology::WeightedFace& around) {
    return Track(*surface_, Kind::ridge, around.face,
                 corner_of(topology.faces[around.face].nodes, end));
  };
  const auto& faces = topology.nodes[end].faces;
  const auto onward = std::ranges::find_if(faces, [&](const auto& around) {
    const Track next = side_at(around);
    return !topology.faces[around.face].is_smooth(next.side_) &&
           dot(normalized(positions[next.node(1)] - positions[end]), ahead) > cos_onward;
  });
  if (onward == faces.end()) return false;
  *this = side_at(*onward);
  return true;
}

void Track::follow_ridge(const Vec3& point) {
  overrun_ = 0;
  for (int hop = 0; hop < max_hops; ++hop) {
    const Vec3& start = surface_->positions()[node(0)];
    const Vec3 edge = surface_->positions()[node(1)] - start;
    const double fraction = dot(point - start, edge) / squared_norm(edge);
    // Each new piece starts at the node that was passed, and a point just before it is at its kink.
    if (fraction <= 1 && (fraction >= 0 || hop > 0)) return;
    if (pass_node(fraction > 1)) continue;
    overrun_ = std::max(-fraction, fraction - 1) * norm(edge);
    return;
  }
}

/// The edge is x(s) = start + s chord + s (1 − s) bulge.
SmoothPoint Track::on_ridge(const Vec3& point) const {
  const ElementFace face = surface_->topology().whole_face(facet_);
  std::array nodes{node(0), node(1), -1};
  for (int i = 0; i < face.side_count() && face.is_quadratic(); ++i) {
    if (face.middles[i] != node(0) && face.middles[i] != node(1)) continue;
    nodes = {face.corners[i], face.corners[(i + 1) % face.side_count()], face.middles[i]};
  }
  const auto positions = surface_->positions();
  const Vec3& start = positions[nodes[0]];
  const Vec3 chord = positions[nodes[1]] - start;
  const Vec3 bulge = nodes[2] < 0 ? Vec3{} : 4 * (positions[nodes[2]] - start) - 2 * chord;
  const auto at = [&](double s) { return start + s * (chord + (1 - s) * bulge); };
  const auto slope = [&](double s) { return chord + (1 - 2 * s) * bulge; };
  double s = std::clamp(dot(point - start, chord) / squared_norm(chord), 0.0, 1.0);
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double metric = squared_norm(slope(s));
    const double bent = std::max(metric + 2 * dot(point - at(s), bulge), metric / 10);
    s = std::clamp(s + dot(point - at(s), slope(s)) / bent, -0.5, 1.5);
  }
  const Vec3 tangent = normalized(slope(s));
  SmoothPoint found{.position = at(s), .tangents{tangent}};
  found.bends[0] = -2 / squared_norm(slope(s)) * (bulge - dot(bulge, tangent) * tangent);
  const double middle = nodes[2] < 0 ? 0 : 4 * s * (1 - s);
  const std::array weights{1 - s - middle / 2, s - middle / 2, middle};
  for (int k = 0; k < 3; ++k) {
    if (std::abs(weights[k]) > 1e-12) found.terms[found.count++] = {nodes[k], weights[k]};
  }
  return found;
}

SmoothPoint Track::nearest(const Vec3& point, const Vec3& near) {
  if (plane_ != nullptr) {
    return {.position = point - plane_->distance_to(point) * plane_->normal,
            .normal = plane_->normal};
  }
  if (kind_ == Kind::corner) {
    return {.position = surface_->positions()[node(0)], .terms{{{node(0), 1}}}, .count = 1};
  }
  const SurfaceTopology& topology = surface_->topology();
  const auto glide = [&](const Vec3& x) {
    kind_ == Kind::face ? cross_facets(x) : follow_ridge(x);
  };
  glide(near);
  SmoothPoint found;
  // The foot of a distant point may be on another element than the facet under that point.
  for (int round = 0; round < 3; ++round) {
    const SurfaceTopology::Face& face = topology.faces[facet_];
    if (kind_ == Kind::ridge) {
      found = on_ridge(point);
    } else {
      const FaceMap map(face.is_curved() ? topology.whole_face(facet_) : ElementFace{face.nodes},
                        surface_->positions());
      found = map.point_at(map.foot_of(point, map.centre()));
    }
    glide(found.position);
    if (topology.faces[facet_].whole == face.whole) break;
  }
  return found;
}

}  // namespace cairn
