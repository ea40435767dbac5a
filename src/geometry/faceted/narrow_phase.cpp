#include "geometry/faceted/narrow_phase.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/simd/prefetch.hpp"
#include "geometry/faceted/corner_contact.hpp"
#include "geometry/faceted/false_overlap.hpp"
#include "geometry/faceted/self_contact.hpp"

namespace cairn {
namespace {

/// Contacts merge within these shares of the local edge. Corners and crossings mark the shape of
/// the support, so they give way only to a contact point that is very close.
constexpr double merge_radius = 0.3;
constexpr double outline_merge_radius = 0.05;
constexpr double cos_same_normal = 0.95;
constexpr double cos_same_slope = 1 - 3e-5;  // 0.45°, under the least bend of a valley
constexpr double cos_other_way = 0.7;

constexpr std::size_t prefetched_pairs = 64;

double extent_along(const Surface& surface, const Vec3& direction) {
  double most = -BoundingBox::far;
  for (const Vec3& position : surface.positions()) most = std::max(most, dot(position, direction));
  return most;
}

}  // namespace

ContactLimits NarrowPhase::limits(const Surface& first, const Surface& second, double reach) const {
  const SurfaceTopology& a = first.topology();
  const SurfaceTopology& b = second.topology();
  const double usual_flush = std::min(a.flush_tolerance, b.flush_tolerance);
  const double chosen_flush =
      std::min({flush_tolerance_, a.greatest_flush_tolerance, b.greatest_flush_tolerance});
  return {.reach = reach + usual_flush,
          .depth = &first == &second ? deepest_self_overlap(a) : deepest_visible_overlap(a, b),
          .flush = chosen_flush > 0 ? chosen_flush : usual_flush};
}

double NarrowPhase::find(const Surface& first, const Surface& second, const NearFeatures& near,
                         double reach, std::vector<ContactPoint>& contacts) {
  const SurfaceTopology& a = first.topology();
  const SurfaceTopology& b = second.topology();
  usual_flush_ = std::min(a.flush_tolerance, b.flush_tolerance);
  limits_ = limits(first, second, reach);
  contacts.clear();
  if (!first.bounds().grown(limits_.reach).overlaps(second.bounds())) return 0;

  for (const auto* list : {&near.first_nodes, &near.second_nodes, &near.ridges})
    prefetch(std::span(*list).first(std::min(list->size(), prefetched_pairs)));
  candidates_.clear();
  add_nodes(first, second, near.first_nodes, FeatureKey::Kind::first_node);
  add_nodes(second, first, near.second_nodes, FeatureKey::Kind::second_node);
  add_ridges(first, second, near.ridges);
  if (a.is_convex && b.is_convex) {
    drop_deeper_than_overlap(first, second);
  } else {
    // A feature beside a sharp ridge is also behind its far flank, and one on a sheet is behind all
    // of its other side. The facets of a curved hole stand out from it, and overlap by right.
    const double doubtless = limits_.flush + a.sag + b.sag;
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      return -candidate.contact.gap > doubtless &&
             !is_real_overlap(first, second, near, candidate.contact);
    });
    drop_long_ways_apart(a.has_valleys || b.has_valleys);
  }
  add_corners(first, second, near.first_corners, FeatureKey::Kind::first_node);
  add_corners(second, first, near.second_corners, FeatureKey::Kind::second_node);
  if (candidates_.empty()) return 0;
  keep_distinct(contacts);

  double overlap = 0;
  for (const Candidate& candidate : candidates_)
    overlap = std::max(overlap, -candidate.contact.gap);
  return overlap;
}

void NarrowPhase::add_nodes(const Surface& nodes, const Surface& faces,
                            std::span<const FeaturePair> pairs, FeatureKey::Kind kind) {
  constexpr std::array priorities{MergePriority::corner, MergePriority::ridge_node,
                                  MergePriority::flat_node};
  const std::size_t from = candidates_.size();
  for (const NodeFaceProjection& projection : projections_.find(nodes, faces, pairs, limits_)) {
    if (!touches_face(nodes, faces, projection, limits_)) continue;
    const SurfaceTopology::Face& face = faces.topology().faces[projection.face];
    Candidate& candidate = candidates_.emplace_back();
    set_contact_point(nodes, faces, projection, limits_, kind == FeatureKey::Kind::second_node,
                      candidate);
    candidate.contact.key = {kind, projection.node, face.patch};
    candidate.priority = priorities[static_cast<int>(nodes.topology().nodes[projection.node].kind)];
    candidate.by_valley = face.by_valley;
    candidate.across_valley = projection.across_valley;
  }
  if (faces.topology().has_valleys) drop_false_slopes(from);
}

void NarrowPhase::drop_false_slopes(std::size_t from) {
  // A slope's plane runs on under the other slope. If the node is no nearer to a real face than to
  // that plane, the plane has come out into the open again.
  auto kept = candidates_.begin() + static_cast<std::ptrdiff_t>(from);
  for (auto candidate = kept; candidate != candidates_.end();) {
    const int node = candidate->contact.key.feature;
    auto end = candidate;
    double nearest = BoundingBox::far;
    for (; end != candidates_.end() && end->contact.key.feature == node; ++end) {
      if (!end->across_valley) nearest = std::min(nearest, end->contact.gap);
    }
    for (; candidate != end; ++candidate) {
      if (candidate->contact.gap > nearest - limits_.flush) *kept++ = *candidate;
    }
  }
  candidates_.erase(kept, candidates_.end());
}

void NarrowPhase::add_corners(const Surface& nodes, const Surface& ridges,
                              std::span<const FeaturePair> pairs, FeatureKey::Kind kind) {
  for (const auto& [node, ridge] : pairs) {
    const auto found = node_by_ridge(nodes, node, ridges, ridge, limits_);
    if (!found) continue;
    ContactPoint& contact =
        candidates_.emplace_back(Candidate{{found->contact}, MergePriority::by_ridge}).contact;
    contact.key = {kind, node, -1 - ridge};  // negative, and so apart from the keys of patches
    if (kind == FeatureKey::Kind::second_node) {
      std::swap(contact.first, contact.second);
      contact.normal = -contact.normal;
    }
  }
}

void NarrowPhase::add_ridges(const Surface& first, const Surface& second,
                             std::span<const FeaturePair> pairs) {
  find_crossings(first, second, pairs, limits_, crossings_);
  for (const Crossing& crossing : crossings_) {
    auto found = ridge_on_ridge(first, second, crossing, limits_);
    if (!found) continue;
    found->contact.key = {FeatureKey::Kind::ridges, crossing.ridges.feature,
                          crossing.ridges.target};
    // Nearly parallel ridges cross at a point that runs along them at the least motion.
    candidates_.push_back(
        {*found, found->sine > 0.5 ? MergePriority::crossing : MergePriority::grazing});
  }
}

void NarrowPhase::drop_deeper_than_overlap(const Surface& first, const Surface& second) {
  const auto is_deeper = [](double depth) {
    return [depth](const Candidate& candidate) { return -candidate.contact.gap > depth; };
  };
  if (std::ranges::none_of(candidates_, is_deeper(limits_.flush))) return;
  // The shortest shift that parts two convex bodies is along one of these normals.
  double overlap = BoundingBox::far;
  for (const Candidate& candidate : candidates_) {
    const Vec3& normal = candidate.contact.normal;
    overlap = std::min(overlap, extent_along(first, -normal) + extent_along(second, normal));
  }
  std::erase_if(candidates_, is_deeper(1.1 * std::max(overlap, 0.0) + limits_.flush));
}

void NarrowPhase::drop_long_ways_apart(bool only_nearby) {
  // A cube that has sunk a little into the one below is also behind that one's side, by much more.
  for (auto c = std::ssize(candidates_) - 1; c >= 0; --c) {
    if (!candidates_[c].doubtful) continue;
    const ContactPoint& contact = candidates_[c].contact;
    const bool has_shorter_way = std::ranges::any_of(candidates_, [&](const Candidate& other) {
      // A concave body may touch in many places, each with its own way apart.
      if (only_nearby && norm(other.contact.point - contact.point) > -2 * contact.gap) return false;
      return other.contact.gap > contact.gap &&
             dot(other.contact.normal, contact.normal) < cos_other_way;
    });
    if (has_shorter_way) candidates_.erase(candidates_.begin() + c);
  }
}

bool NarrowPhase::duplicates(const Candidate& candidate, const Candidate& other) const {
  const ContactPoint& contact = candidate.contact;
  const double share =
      candidate.priority <= MergePriority::crossing ? outline_merge_radius : merge_radius;
  const double radius = share * std::min(contact.size, other.contact.size);
  const bool in_valley = candidate.by_valley && other.by_valley;
  // A contact point that is clearly the deeper one has its own work to do.
  return std::tie(other.priority, other.contact.key) < std::tie(candidate.priority, contact.key) &&
         squared_norm(contact.point - other.contact.point) < radius * radius &&
         dot(contact.normal, other.contact.normal) >
             (in_valley ? cos_same_slope : cos_same_normal) &&
         contact.gap > other.contact.gap - usual_flush_ / 4;
}

void NarrowPhase::keep_distinct(std::vector<ContactPoint>& contacts) {
  constexpr Vec3 skew_line{0.36, 0.48, 0.8};  // a unit vector along no row of a regular mesh
  sort_keys_.clear();
  kept_.clear();
  for (int c = 0; c < std::ssize(candidates_); ++c) {
    const ContactPoint& contact = candidates_[c].contact;
    sort_keys_.push_back({dot(contact.point, skew_line), contact.point, c});
  }
  // To compare all with all takes fewer false branches than to sort them, while they are few.
  const bool are_few = sort_keys_.size() <= 32;
  if (!are_few) std::ranges::sort(sort_keys_, {}, &SortKey::coordinate);

  for (auto one = sort_keys_.begin(); one != sort_keys_.end(); ++one) {
    Candidate& candidate = candidates_[one->candidate];
    const double radius = merge_radius * candidate.contact.size;
    for (auto other = one + 1; other != sort_keys_.end(); ++other) {
      if (!are_few && other->coordinate > one->coordinate + radius) break;
      if (squared_norm(other->point - one->point) >= radius * radius) continue;
      Candidate& rival = candidates_[other->candidate];
      candidate.is_duplicate |= duplicates(candidate, rival);
      rival.is_duplicate |= duplicates(rival, candidate);
    }
  }
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_duplicate) kept_.push_back(&candidate.contact);
  }
  if (!std::ranges::is_sorted(kept_, {}, &ContactPoint::key))
    std::ranges::sort(kept_, {}, &ContactPoint::key);
  for (const ContactPoint* contact : kept_) contacts.push_back(*contact);
}

}  // namespace cairn
