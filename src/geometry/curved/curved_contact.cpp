#include "geometry/curved/curved_contact.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

namespace cairn {
namespace {

/// Surfaces conform if the gap curves by less than this share of their own curvatures.
constexpr double conforming_share = 0.02;
/// A gap is a trough, with no minimum along it, if it curves that way by less than this share of
/// the other. The elements of an unstructured mesh of a cylinder are no truer than that.
constexpr double trough_share = 0.2;

// As shares of a facet's span:
constexpr double longest_glide = 1.5;
constexpr double tangency_merge_share = 0.25;
constexpr double repeat_merge_share = 0.02;

constexpr double cos_near_seed = 0.8;
constexpr int max_glide_steps = 5;

double own_curvature(const SmoothPoint& a, const SmoothPoint& b) {
  double sum = 0;
  for (int k = 0; k < 3; ++k) sum += norm(a.bends[k]) + norm(b.bends[k]);
  return sum;
}

/// Newton's step, along the tangents of `mover`, towards the least gap from `face`. None if the gap
/// does not curve upward in any of those directions.
std::optional<Vec3> glide_step(const SmoothPoint& mover, const SmoothPoint& face) {
  const auto& [a, b] = mover.tangents;
  const auto curving = [&](const Vec3& x, const Vec3& y) {
    return dot(face.normal, mover.bend(x, y) - face.bend(x, y));
  };
  const auto [most, least, angle] = Principals::of(curving(a, a), curving(a, b), curving(b, b));
  if (most <= conforming_share * own_curvature(mover, face)) return std::nullopt;
  const Vec3 steep = std::cos(angle) * a + std::sin(angle) * b;
  const Vec3 gentle = std::cos(angle) * b - std::sin(angle) * a;
  const Vec3 step = -dot(face.normal, steep) / most * steep;
  return least > trough_share * most ? step - dot(face.normal, gentle) / least * gentle : step;
}

double gap_between(const SmoothPoint& mover, const SmoothPoint& face) {
  return dot(mover.position - face.position, face.normal);
}

FeatureKey tangency_key(const FeatureKey& seed) {
  return {FeatureKey::Kind::tangency, 3 * seed.feature + static_cast<int>(seed.kind), seed.target};
}

/// The mean of the two radii of curvature where the normal is the unit vector n.
double mean_radius(const Ellipsoid& ellipsoid, const Vec3& n) {
  return (trace(ellipsoid.spread) - squared_norm(ellipsoid.arm(n))) / (2 * ellipsoid.extent(n));
}

}  // namespace

CurvedContact::Candidate& CurvedContact::add_refined(const ContactPoint& seed,
                                                     const SmoothPoint& first,
                                                     const SmoothPoint& second,
                                                     const Vec3& normal) {
  Candidate& candidate = candidates_.emplace_back(Candidate{seed, true, {first, second}});
  candidate.contact.point = first.position;
  candidate.contact.normal = normal;
  candidate.contact.gap = dot(first.position - second.position, normal);
  return candidate;
}

void CurvedContact::add_on_face(const ContactPoint& seed, Track mover, Track face,
                                bool is_swapped) {
  const double span = std::max(mover.curved_span(), face.curved_span());
  const auto add_pair = [&](const SmoothPoint& own, const SmoothPoint& under) -> Candidate& {
    Candidate& candidate = is_swapped ? add_refined(seed, under, own, -under.normal)
                                      : add_refined(seed, own, under, under.normal);
    candidate.kind = mover.kind();
    candidate.merge_radius = repeat_merge_share * span;
    return candidate;
  };
  const Vec3 outward = is_swapped ? -seed.normal : seed.normal;  // of the face
  const SmoothPoint start =
      mover.nearest(is_swapped ? seed.point + seed.gap * outward : seed.point);
  const SmoothPoint under = face.nearest(start.position);
  // A contact point beyond a rim, or deep in a body, may have no foot near its own.
  const auto is_near_seed = [&](const SmoothPoint& own, const SmoothPoint& foot) {
    return dot(foot.normal, outward) > cos_near_seed &&
           std::abs(gap_between(own, foot) - seed.gap) < 2 * sag_ + span / 50;
  };
  if (!is_near_seed(start, under)) {
    candidates_.push_back({seed});
    return;
  }
  // Where two smooth surfaces' facets cross there is no node to guard.
  const bool is_feature =
      seed.key.kind != FeatureKey::Kind::ridges || mover.kind() != Track::Kind::face;
  std::optional<Vec3> step = glide_step(start, under);
  const Locus priority = face.curved_span() > 0 ? Locus::tangency : Locus::feature;
  if (!step && is_feature) add_pair(start, under).contact.locus = priority;
  if (!step) return;

  SmoothPoint own = start;
  SmoothPoint foot = under;
  bool has_arrived = true;
  for (int i = 0; i < max_glide_steps && step && norm(*step) > 1e-6 * span; ++i) {
    has_arrived = norm(own.position + *step - start.position) <= longest_glide * span;
    if (!has_arrived) break;
    const SmoothPoint next = mover.nearest(own.position + *step);
    const SmoothPoint next_foot = face.nearest(next.position);
    has_arrived =
        std::max(mover.overrun(), face.overrun()) <= flush_ && is_near_seed(next, next_foot);
    // At the slight kink between two elements, the steps would go to and fro.
    if (!has_arrived || (i > 0 && gap_between(next, next_foot) > gap_between(own, foot))) break;
    own = next;
    foot = next_foot;
    step = glide_step(own, foot);
  }
  if (has_arrived) {
    Candidate& tangency = add_pair(own, foot);
    tangency.contact.key = tangency_key(seed.key);
    tangency.contact.locus = Locus::tangency;
    tangency.merge_radius = tangency_merge_share * span;
    if (norm(own.position - start.position) < repeat_merge_share * span) return;
  }
  if (!is_feature) return;
  Candidate& guard = add_pair(start, under);
  guard.contact.locus = Locus::on_curve;
  // It must not take the load from a tangency as that rolls by.
  guard.slack = std::min(flush_ / 4, own_curvature(start, under) * span * span / 32);
}

/// Newton's method makes the line between the two points normal to both ridges.
void CurvedContact::add_crossing(const ContactPoint& seed, Track first, Track second) {
  constexpr double min_sine = 0.1;
  const double span = std::max(first.curved_span(), second.curved_span());
  SmoothPoint a = first.nearest(seed.point);
  SmoothPoint b = second.nearest(seed.point - seed.gap * seed.normal);
  for (int i = 0; i < max_glide_steps; ++i) {
    const Vec3 line = a.position - b.position;
    const double cosine = dot(a.tangents[0], b.tangents[0]);
    const double aa = 1 + dot(line, a.bends[0]);
    const double bb = 1 - dot(line, b.bends[0]);
    const double determinant = aa * bb - cosine * cosine;
    if (determinant < min_sine * min_sine) break;
    const double along_a = dot(line, a.tangents[0]);
    const double along_b = dot(line, b.tangents[0]);
    const double a_step = (cosine * along_b - bb * along_a) / determinant;
    const double b_step = (aa * along_b - cosine * along_a) / determinant;
    if (std::abs(a_step) + std::abs(b_step) < 1e-6 * span) {
      const Vec3 normal = normalized(cross(a.tangents[0], b.tangents[0]));
      const double agreement = dot(normal, seed.normal);
      if (std::abs(agreement) < 0.9) break;
      Candidate& crossing = add_refined(seed, a, b, agreement > 0 ? normal : -normal);
      crossing.contact.locus = Locus::tangency;
      crossing.kind = Track::Kind::ridge;
      crossing.merge_radius = repeat_merge_share * span;
      return;
    }
    a = first.nearest(a.position + a_step * a.tangents[0]);
    b = second.nearest(b.position + b_step * b.tangents[0]);
    if (norm(a.position - seed.point) > longest_glide * span ||
        std::max(first.overrun(), second.overrun()) > flush_)
      break;
  }
  candidates_.push_back({seed});
}

void CurvedContact::add(const ContactPoint& seed, const Surface& first, const PosedShape& second) {
  using enum FeatureKey::Kind;
  const auto track_of = [&](const Surface& surface, const SurfacePoint& point, const Vec3& outward,
                            bool is_over_face) {
    return is_over_face ? Track::face_under(surface, point, outward)
                        : Track::through(surface, point, outward);
  };
  const FeatureKey& key = seed.key;
  const auto* const* plane = std::get_if<const Plane*>(&second);
  const Track a =
      track_of(first, seed.first, -seed.normal, key.kind == second_node && key.target >= 0);
  const Track b = plane != nullptr
                      ? Track(**plane)
                      : track_of(*std::get<const Surface*>(second), seed.second, seed.normal,
                                 key.kind == first_node && key.target >= 0);
  const bool is_curved = a.curved_span() > 0 || b.curved_span() > 0;
  if (is_curved && (a.kind() == Track::Kind::face || b.kind() == Track::Kind::face)) {
    const bool is_swapped = a.kind() == b.kind() ? key.kind == second_node : b.kind() < a.kind();
    add_on_face(seed, is_swapped ? b : a, is_swapped ? a : b, is_swapped);
  } else if (is_curved && a.kind() == Track::Kind::ridge && b.kind() == Track::Kind::ridge &&
             (key.kind == ridges || key.target < 0)) {
    add_crossing(seed, a, b);
  } else {
    candidates_.push_back({seed});
  }
}

/// The normal passes through the ellipsoid's centre of curvature, which for a sphere stays put.
void CurvedContact::add_round(const ContactPoint& seed, const Ellipsoid& first,
                              const Surface& second) {
  const auto settles_on = [&](Track track) {
    const double span = track.curved_span();
    if (span == 0) return false;
    Vec3 normal = seed.normal;
    SmoothPoint foot{.position = seed.point - seed.gap * seed.normal};
    for (int i = 0; i < (first.radius > 0 ? 1 : 4 * max_glide_steps); ++i) {
      const Vec3 centre = first.centre - first.arm(normal) + mean_radius(first, normal) * normal;
      const Vec3 before = foot.position;
      foot = track.nearest(centre, before);
      normal = track.kind() == Track::Kind::face ? foot.normal : normalized(centre - foot.position);
      if (norm(foot.position - before) < 1e-6 * span) break;
    }
    if (track.overrun() > flush_ || dot(normal, seed.normal) < cos_near_seed) return false;
    Candidate& tangency =
        add_refined(seed, {.position = first.centre - first.arm(normal)}, foot, normal);
    tangency.kind = track.kind();
    tangency.merge_radius = tangency_merge_share * std::min(span, seed.size);
    return true;
  };
  if (settles_on(Track::face_under(second, seed.second, seed.normal))) return;
  if (seed.second.count <= 2) {
    const Track rim = Track::through(second, seed.second, seed.normal);
    if (rim.kind() == Track::Kind::ridge && settles_on(rim)) return;
  }
  candidates_.push_back({seed});
}

/// Of two that are close, the one on a rim stays, as it spans more of the support.
std::vector<const CurvedContact::Candidate*> CurvedContact::distinct(double reach) const {
  std::vector<const Candidate*> near;
  for (const Candidate& candidate : candidates_) {
    if (candidate.contact.gap <= reach) near.push_back(&candidate);
  }
  std::ranges::sort(near, {}, [](auto* one) { return std::tie(one->kind, one->contact.key); });
  constexpr Vec3 skew_line{0.36, 0.48, 0.8};  // a unit vector along no row of a regular mesh
  std::multimap<double, const Candidate*> keys;
  std::vector<const Candidate*> kept;
  for (const Candidate* candidate : near) {
    const ContactPoint& contact = candidate->contact;
    const double key = dot(contact.point, skew_line);
    const double radius = candidate->merge_radius;
    const auto repeats = [&](const auto& entry) {
      const ContactPoint& other = entry.second->contact;
      return other.locus == contact.locus && norm(other.point - contact.point) < radius &&
             dot(other.normal, contact.normal) > 0.95 && other.gap < contact.gap + flush_ / 4;
    };
    if (std::any_of(keys.lower_bound(key - radius), keys.upper_bound(key + radius), repeats))
      continue;
    keys.emplace(key, candidate);
    kept.push_back(candidate);
  }
  std::ranges::sort(kept, {}, [](auto* one) { return one->contact.key; });
  return kept;
}

double CurvedContact::refine(const PosedShape& first, const PosedShape& second, double reach,
                             double flush, std::vector<ContactPoint>& contacts,
                             std::vector<NodeWeight>& terms) {
  flush_ = flush;
  sag_ = 0;
  for (const PosedShape* posed : {&first, &second}) {
    if (const auto* const* surface = std::get_if<const Surface*>(posed))
      sag_ += (*surface)->topology().sag;
  }
  candidates_.clear();
  for (const ContactPoint& seed : contacts) {
    if (const auto* const* round = std::get_if<const Ellipsoid*>(&first)) {
      add_round(seed, **round, *std::get<const Surface*>(second));
    } else {
      add(seed, *std::get<const Surface*>(first), second);
    }
  }
  const std::vector<const Candidate*> kept = distinct(reach);
  terms.clear();
  terms.reserve(2 * SmoothPoint{}.terms.size() * kept.size());  // the contacts point into it
  const auto store = [&](const SmoothPoint& side) -> SurfacePoint {
    if (side.count == 0) return {};
    terms.insert(terms.end(), side.terms.begin(), side.terms.begin() + side.count);
    return {.count = side.count, .mean = &*(terms.end() - side.count)};
  };
  contacts.clear();
  double overlap = 0;
  for (const Candidate* candidate : kept) {
    ContactPoint& contact = contacts.emplace_back(candidate->contact);
    overlap = std::max(overlap, -contact.gap);
    contact.gap += candidate->slack;
    if (!candidate->is_refined) continue;
    contact.first = store(candidate->sides[0]);
    contact.second = store(candidate->sides[1]);
  }
  return overlap;
}

}  // namespace cairn
