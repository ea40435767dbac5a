#include "geometry/mortar/mortar.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cairn {
namespace {

/// Flat faces lie against each other up to this angle, in radians. Beyond it they meet at an edge
/// or a corner, whose points give the true normal. Surfaces that conform get their turn on top.
constexpr double flat_angle = 0.05;

/// A face with less of its area covered has no say.
constexpr double min_cover = 1e-8;

/// The facet that stands for a whole face: its last, which is in the middle of a quadratic one.
int middle_facet(const SurfaceTopology& topology, int facet) {
  const auto& faces = topology.faces;
  while (facet + 1 < std::ssize(faces) && faces[facet + 1].whole == faces[facet].whole) ++facet;
  return facet;
}

bool lie_together(const Vec3& first_normal, const Vec3& second_normal, double bend) {
  const double widest = std::min(flat_angle + bend, 0.6);
  return squared_norm(first_normal + second_normal) < widest * widest;
}

/// The least height of a face's nodes above a plane.
double min_height(const ElementFace& face, std::span<const Vec3> positions, const Plane& plane) {
  double least = BoundingBox::far;
  for (int k = 0; k < face.node_count(); ++k) {
    least = std::min(least, plane.distance_to(positions[face.node(k)]));
  }
  return least;
}

/// How far a face's nodes are from a plane.
double warp_of(const ElementFace& face, std::span<const Vec3> positions, const Plane& plane) {
  return -std::min(min_height(face, positions, plane),
                   min_height(face, positions, {plane.point, -plane.normal}));
}

bool is_round_face(const SurfaceTopology::Face& face) {
  return face.is_curved() || std::ranges::any_of(face.bends, [](auto bend) {
           return bend == SurfaceTopology::Bend::crest || bend == SurfaceTopology::Bend::valley;
         });
}

Conformity conformity_on(const SurfaceTopology::Face& face, Conformity conformity, bool is_round) {
  if (!face.by_valley) return conformity;
  // Each slope of a valley has rows of its own, which leave no point deeper than they are.
  if (!face.is_curved() && !is_round) conformity.sag = 0;
  conformity.crease = std::max(conformity.crease, (1 - conformity.share) * flat_angle);
  return conformity;
}

Plane plane_of(const Surface& surface, int facet) {
  return {surface.face(facet).centre, surface.face(facet).normal};
}

FacePlane axes_of(const Surface& surface, int facet) {
  const BilinearFace& face = surface.face(facet);
  const Vec3 x_axis = normalized(face.along_xi);
  return {face.centre, x_axis, cross(face.normal, x_axis)};
}

/// The bounds of a linear face in a plane. A quadratic one may bulge, and gets no bounds.
struct FlatBounds {
  Vec2 lower{-BoundingBox::far, -BoundingBox::far};
  Vec2 upper{BoundingBox::far, BoundingBox::far};

  FlatBounds(const ElementFace& face, std::span<const Vec3> positions, const FacePlane& axes) {
    if (face.is_quadratic()) return;
    lower = upper = axes.of(positions[face.corners[0]]);
    for (const int i : {1, 2, face.side_count() - 1}) {
      const Vec2 corner = axes.of(positions[face.corners[i]]);
      lower = {std::min(lower.x, corner.x), std::min(lower.y, corner.y)};
      upper = {std::max(upper.x, corner.x), std::max(upper.y, corner.y)};
    }
  }

  [[nodiscard]] FlatBounds grown(double distance) const {
    FlatBounds wider = *this;
    wider.lower = {lower.x - distance, lower.y - distance};
    wider.upper = {upper.x + distance, upper.y + distance};
    return wider;
  }

  /// No overlap of the two faces has a larger area.
  [[nodiscard]] double common_area(const FlatBounds& other) const {
    return std::max(0.0, std::min(upper.x, other.upper.x) - std::max(lower.x, other.lower.x)) *
           std::max(0.0, std::min(upper.y, other.upper.y) - std::max(lower.y, other.lower.y));
  }
};

/// Calls visit(polygon) for the overlap, which may be empty, of each two pieces of opposed faces.
template <class Visit>
void for_each_overlap(const FlatFace& first, const FlatFace& second, double rounding,
                      const Visit& visit) {
  first.for_each_piece(false, [&](const ConvexPolygon& window) {
    second.for_each_piece(true, [&](ConvexPolygon polygon) {
      polygon.clip_to(window, rounding);
      visit(polygon);
    });
  });
}

/// Whether the faces may come to lie together, if their nodes move by `distance` between them.
bool may_lie_together(const Surface& first, const Surface& second, const FeaturePair& pair,
                      double distance) {
  const auto [facet, target] = pair;
  const double size = first.topology().faces[facet].size;
  const double bend = Curving::at(first, facet).turn + Curving::at(second, target).turn;
  const double turn = 2 * distance / std::min(size, second.topology().faces[target].size);
  const double widest = distance + size * bend;
  const ElementFace face = first.topology().whole_face(facet);
  const ElementFace other = second.topology().whole_face(target);
  return norm(first.face(facet).normal + second.face(target).normal) < flat_angle + bend + turn &&
         min_height(face, first.positions(), plane_of(second, target)) <= widest &&
         min_height(other, second.positions(), plane_of(first, facet)) <= widest;
}

}  // namespace

std::vector<FeaturePair> facing_faces(const Surface& first, const SurfaceIndex& second,
                                      double distance) {
  const SurfaceTopology& own = first.topology();
  const SurfaceTopology& other = second.surface->topology();
  std::vector<FeaturePair> pairs;
  for (int facet = 0; facet < std::ssize(own.faces); ++facet) {
    facet = middle_facet(own, facet);
    const ElementFace face = own.whole_face(facet);
    BoundingBox box;
    for (int k = 0; k < face.node_count(); ++k) box.include(first.positions()[face.node(k)]);
    const auto begin = std::ssize(pairs);
    // A face counts whole, and its far end may stand off.
    const double stand_off = flat_angle * norm(box.upper - box.lower);
    const FacePlane axes = axes_of(first, facet);
    const FlatBounds around = FlatBounds(face, first.positions(), axes).grown(distance);
    second.faces.for_each_overlap(box.grown(distance + stand_off), [&](int found) {
      if (dot(first.face(facet).normal, second.surface->face(found).normal) > -0.5) return;
      if (around.common_area({other.whole_face(found), second.surface->positions(), axes}) > 0)
        pairs.push_back({facet, middle_facet(other, found)});
    });
    const auto may_touch = [&](const FeaturePair& pair) {
      return may_lie_together(first, *second.surface, pair, distance);
    };
    if (std::none_of(pairs.begin() + begin, pairs.end(), may_touch)) pairs.resize(begin);
    std::ranges::sort(pairs.begin() + begin, pairs.end(), {}, [&](const FeaturePair& pair) {
      const SurfaceTopology::Face& target = other.faces[pair.target];
      return std::tuple(target.round_patch, target.patch, pair.target);
    });
    const auto same = [](const FeaturePair& a, const FeaturePair& b) {
      return a.target == b.target;
    };
    pairs.erase(std::unique(pairs.begin() + begin, pairs.end(), same), pairs.end());
  }
  return pairs;
}

Conformity Mortar::conformity_of(const Surface& first, const Surface& second,
                                 const FeaturePair& pair) {
  const auto curving = [&](int side, const Surface& surface, int facet) -> const Curving& {
    std::vector<KnownCurving>& known = curvings_[side];
    if (std::ssize(known) <= facet) known.resize(surface.topology().faces.size());
    if (known[facet].call != call_) known[facet] = {call_, Curving::at(surface, facet)};
    return known[facet].curving;
  };
  return {curving(0, first, pair.feature), curving(1, second, pair.target)};
}

int Mortar::interface_between(std::pair<int, int> patches) {
  const auto found = std::ranges::find(interfaces_, patches, &Interface::patches);
  const auto index = static_cast<int>(found - interfaces_.begin());
  if (found == interfaces_.end()) interfaces_.push_back({patches});
  return index;
}

/// The pairs have one face of the first surface, and one patch of the second, which may be a round
/// one.
void Mortar::clip(const Surface& first, const Surface& second, std::span<const FeaturePair> pairs,
                  int patch, bool is_round, const ContactLimits& limits) {
  const int facet = pairs.front().feature;
  const ElementFace face = first.topology().whole_face(facet);
  const double size = first.topology().faces[facet].size;
  const Plane plane = plane_of(first, facet);

  // A face counts whole or not at all, as a part of it would bias the mean gap.
  const auto is_near = [&](const FeaturePair& pair) {
    const Plane under = plane_of(second, pair.target);
    if (!lie_together(plane.normal, under.normal, 1)) return false;
    const double bend = conformity_of(first, second, pair).turn;
    const double widest = limits.reach + size * bend;
    return lie_together(plane.normal, under.normal, bend) &&
           min_height(face, first.positions(), under) <= widest &&
           min_height(second.topology().whole_face(pair.target), second.positions(), plane) <=
               widest;
  };
  if (std::ranges::none_of(pairs, is_near)) return;

  const FacePlane axes = axes_of(first, facet);
  Cover cover{facet, FlatFace(face, first.positions(), axes),
              interface_between({first.topology().faces[facet].patch, patch}),
              static_cast<int>(segments_.size())};
  Interface& interface = interfaces_[cover.interface];
  const double min_area = min_cover * cover.flat.area();
  const FlatBounds bounds(face, first.positions(), axes);
  for (const auto [own, target] : pairs) {
    const ElementFace other = second.topology().whole_face(target);
    if (bounds.common_area({other, second.positions(), axes}) <= min_area) continue;
    const Plane under = plane_of(second, target);
    const Conformity conformity = conformity_on(
        second.topology().faces[target], conformity_of(first, second, {own, target}), is_round);
    const double bend = conformity.turn;
    if (!lie_together(plane.normal, under.normal, bend)) continue;
    const FlatFace flat(other, second.positions(), axes);
    for_each_overlap(cover.flat, flat, 1e-9 * size, [&](const ConvexPolygon& polygon) {
      const double area = polygon.area();
      if (area <= min_area) return;
      const Vec3 inside = axes.at(0.5 * (polygon[0] + polygon[polygon.size() / 2]));
      const double gap = under.distance_to(inside);
      if (gap < -limits.depth - size * bend) return;

      segments_.push_back({polygon, other, flat, under.normal, conformity, conformity.bulge > 0});
      interface.conforming = std::max(interface.conforming, conformity.share_of_rows());
      cover.is_creased |= conformity.crease * size > limits.flush;
      interface.area += area;
      interface.gap_integral += area * gap;
      for (const Vec2 vertex : polygon.vertices()) {
        interface.bounds.include(axes.at(vertex));
        cover.min_gap =
            std::min(cover.min_gap, under.distance_to(axes.at(vertex)) - conformity.sag);
      }
    });
  }
  cover.end = static_cast<int>(segments_.size());
  if (cover.is_creased) cover.min_gap -= warp_of(face, first.positions(), plane);
  if (cover.end > cover.begin) covers_.push_back(cover);
}

MortarRows& Mortar::integrate(const Surface& first, const Surface& second,
                              std::span<const FeaturePair> pairs, const ContactLimits& limits) {
  segments_.clear();
  covers_.clear();
  interfaces_.clear();
  ++call_;
  const auto& faces = second.topology().faces;
  for (auto begin = pairs.begin(); begin != pairs.end();) {
    const SurfaceTopology::Face& target = faces[begin->target];
    // A face that follows a faceted hole lies on all of it. Any other has rows on each slope.
    const bool is_round = target.by_valley &&
                          is_round_face(first.topology().faces[begin->feature]) &&
                          conformity_of(first, second, *begin).share > 0;
    const auto patch =
        is_round ? &SurfaceTopology::Face::round_patch : &SurfaceTopology::Face::patch;
    const auto end = std::find_if(begin, pairs.end(), [&](const FeaturePair& pair) {
      return pair.feature != begin->feature || faces[pair.target].*patch != target.*patch;
    });
    clip(first, second, {begin, end}, target.*patch, is_round, limits);
    begin = end;
  }

  rows_.clear(first);
  const auto is_convex = [](const SurfaceTopology& topology) {
    return !topology.has_valleys && !topology.is_sheet && topology.element_faces.empty();
  };
  bool is_level = is_convex(first.topology()) && is_convex(second.topology());
  for (const Cover& cover : covers_) {
    // A strip that is narrower than the flush tolerance is a seam, and must not catch a sliding
    // block. One that is deeper than it is wide is the long way out of an overlap.
    const Interface& interface = interfaces_[cover.interface];
    const double width = interface.area / norm(interface.bounds.upper - interface.bounds.lower);
    if (width < std::max(limits.flush, -interface.gap_integral / interface.area)) continue;
    if (interface.conforming == 0) continue;
    const ElementFace face = first.topology().whole_face(cover.facet);
    const double size = first.topology().faces[cover.facet].size;
    const auto segments = std::span(segments_).subspan(cover.begin, cover.end - cover.begin);
    for (const Segment& segment : segments) {
      // The rows miss a point's gap by less than half of the tilt over the face.
      const double tilt = norm(first.face(cover.facet).normal + segment.normal);
      const double turn = segment.conformity.turn + segment.conformity.crease;
      is_level = is_level && (tilt + turn) * size < 2 * limits.flush;
    }
    const CornerIntegrals own =
        integrate_multipliers(face, cover.flat, segments, first.positions(), second.positions());
    rows_.add({face, size, interface.patches.second, interface.conforming, cover.min_gap}, own,
              segments);
  }
  needs_no_points_ = is_level && !rows_.empty();
  return rows_;
}

MortarRows& Mortar::integrate(const Surface& first, const Plane& plane,
                              const ContactLimits& limits) {
  const SurfaceTopology& topology = first.topology();
  std::vector<std::pair<int, Conformity>> near;
  std::map<int, double> conforming;  // by patch
  for (int facet = 0; facet < std::ssize(topology.faces); ++facet) {
    facet = middle_facet(topology, facet);
    const ElementFace face = topology.whole_face(facet);
    if (!face.is_quadratic() || dot(first.face(facet).normal, plane.normal) > -0.5) continue;
    const Conformity conformity(Curving::at(first, facet), {});
    const double widest = limits.reach + topology.faces[facet].size * conformity.turn;
    if (!lie_together(first.face(facet).normal, plane.normal, conformity.turn) ||
        min_height(face, first.positions(), plane) > widest) {
      continue;
    }
    near.emplace_back(facet, conformity);
    double& share = conforming[topology.faces[facet].patch];
    share = std::max(share, conformity.share_of_rows());
  }
  rows_.clear(first);
  for (const auto& [facet, conformity] : near) {
    const double share = conforming[topology.faces[facet].patch];
    if (share == 0) continue;
    const ElementFace face = topology.whole_face(facet);
    const FlatFace flat(face, first.positions(), axes_of(first, facet));
    segments_.clear();
    flat.for_each_piece(false, [&, fit = conformity](const ConvexPolygon& piece) {
      segments_.push_back({.polygon = piece, .normal = plane.normal, .conformity = fit});
    });
    rows_.add({face, topology.faces[facet].size, 0, share, -BoundingBox::far},
              integrate_multipliers(face, flat, segments_, first.positions(), {}), segments_);
  }
  return rows_;
}

}  // namespace cairn
