#include "setup/start_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "constraint/search/unseen_overlap.hpp"
#include "core/error.hpp"
#include "geometry/burial.hpp"
#include "setup/initial_overlaps.hpp"

namespace cairn {
namespace {

constexpr int max_listed = 10;
constexpr long long max_jammed_pairs = 500;

/// The later body comes first.
Overlap overlap_of(const NearPair& pair, const Scene& scene) {
  const BodyIdentity& first = scene.bodies.all()[pair.first_body].identity;
  if (pair.on_obstacle()) {
    return {first.id, first.group, -1, scene.obstacles[pair.obstacle()].group(), pair.overlap};
  }
  const auto [early, late] = std::ranges::minmax(
      first, scene.bodies.all()[pair.second_body].identity, {}, &BodyIdentity::id);
  return {late.id, late.group, early.id, early.group, pair.overlap};
}

[[noreturn]] void refuse(const Model& model, const Overlap& overlap, bool is_plane) {
  const std::string place = "Bodies/" + model.groups[overlap.group].name;
  const std::string& other = model.groups[overlap.other_group].name;
  if (is_plane) {
    throw InputError(place,
                     fmt::format("the centre of body {} starts on or behind the plane '{}', which "
                                 "is solid on that side; they overlap by {:.3g}",
                                 overlap.body, other, overlap.depth),
                     "Change the Position of either, or point the plane's Normal at the bodies");
  }
  const std::string host =
      overlap.other_body < 0 ? "the obstacle" : fmt::format("body {} of", overlap.other_body);
  throw InputError(place,
                   fmt::format("body {} starts deep inside {} '{}'; they overlap by {:.3g}",
                               overlap.body, host, other, overlap.depth),
                   "Move them apart, by Position, by the Array's Spacing or in the mesh");
}

/// Refuses what is too deep. Returns the pairs that overlap by more than is flush.
std::vector<const NearPair*> overlapping_pairs_of(const Model& model, const Scene& scene,
                                                  std::span<const NearPair> pairs) {
  const auto trees = body_trees(pairs, scene.bodies.all());
  PairView view;
  std::vector<const NearPair*> overlapping;
  for (const NearPair& pair : pairs) {
    if (pair.is_one_body() || (pair.on_obstacle() && scene.obstacles[pair.obstacle()].is_gone()))
      continue;
    view.look_at(pair, scene.bodies, scene.obstacles);
    Overlap overlap = overlap_of(pair, scene);
    if (const auto* const* plane = std::get_if<const Plane*>(&view.second())) {
      const Vec3& centre = scene.bodies.motions()[pair.first_body].centre;
      if ((*plane)->distance_to(centre) <= 0) refuse(model, overlap, true);
    } else {
      view.for_each_part([&](int /*part*/) {
        const auto shapes = view.indexed(trees);
        const auto depth = burial_depth(shapes[0], shapes[1], pair.overlap, view.feature_size());
        overlap.depth = depth ? *depth : unseen_overlap(scene.bodies, pair, shapes, 0);
        // Contact cannot push out what its search does not see.
        if (depth ||
            overlap.depth > missed_overlap_ratio * std::max(pair.overlap, pair.memory.mismatch()))
          refuse(model, overlap, false);
      });
    }
    if (pair.overlap > view.flush_tolerance()) overlapping.push_back(&pair);
  }
  return overlapping;
}

/// How far a search must reach to tell what becomes of the overlaps, or zero if all are simply
/// moved.
double settling_reach(const Model& model, const Scene& scene, std::span<const NearPair> pairs) {
  const bool ignores =
      model.contact.initial_overlap == InitialOverlap::ignore ||
      std::ranges::any_of(model.contact.initial_overlap_of_pairs,
                          [](const auto& own) { return own.second == InitialOverlap::ignore; });
  const bool is_plain = !scene.bodies.kinds().deform() && !ignores;
  double reach = 0;
  for (const NearPair& pair : pairs) {
    const CollisionShape& collider = scene.bodies.all()[pair.first_body].collision_shape();
    const double own = std::max(2 * pair.overlap, pair.memory.mismatch());
    if (own > (is_plain ? 2 * collider.flush_tolerance() : 1e-6 * collider.feature_size()))
      reach = std::max(reach, own);
  }
  // Of rigid bodies it would only tell whether they are jammed, which takes too long in a heap.
  if (is_plain && scene.ranks.count(std::ssize(pairs)) > max_jammed_pairs) return 0;
  return scene.ranks.max(reach);
}

void keep_deepest(std::vector<Overlap>& overlaps) {
  std::ranges::sort(overlaps, {}, [](const Overlap& overlap) {
    return std::tuple(-overlap.depth, overlap.body, overlap.other_body, overlap.other_group);
  });
  overlaps.resize(std::min<std::size_t>(overlaps.size(), max_listed));
}

/// A large body takes long to find its compliance at its first contacts, which is work of the
/// set-up and not of the first step. Collective.
void prepare_compliances(Scene& scene, std::span<const Contact> contacts) {
  std::vector<char> used = used_nodes(contacts, scene.bodies);
  scene.ghosts.select_nodes(used);
  std::vector<const Compliance*> compliances;
  for (const Body& body : scene.bodies.all()) {
    if (body.prototype->is_affine()) continue;
    compliances.push_back(&body.prototype->compliance());
    compliances.back()->expect_contacts(body.surface_of(std::span<const char>(used)));
  }
  for (const Compliance* compliance : compliances) compliance->prepare();
}

}  // namespace

StartingOverlaps check_start(const Model& model, Scene& scene) {
  ContactSearch search(scene.world, scene.joints.pairs(), model.contact);
  std::vector<Contact> contacts;
  search.find({}, 0, contacts);
  const auto pairs = search.lists().pairs();
  std::vector<const NearPair*> overlapping;
  scene.ranks.agree_on_failure([&] { overlapping = overlapping_pairs_of(model, scene, pairs); });
  std::vector<Overlap> own;
  own.reserve(overlapping.size());
  for (const NearPair* pair : overlapping) own.push_back(overlap_of(*pair, scene));

  StartingOverlaps all;
  if (const double reach = settling_reach(model, scene, pairs); reach > 0) {
    const std::set<PairKey> unmoved = settle_initial_overlaps(model, reach, scene, all);
    std::vector<Overlap> moved;
    for (std::size_t p = 0; p < own.size(); ++p) {
      if (!unmoved.contains(overlapping[p]->pair)) moved.push_back(own[p]);
    }
    own = std::move(moved);
    search.start_over();  // as the ghosts are others now
    search.find({}, 0, contacts);
  }
  all.count = scene.ranks.count(std::ssize(own));
  keep_deepest(own);
  std::array<Overlap, max_listed> padded{};
  std::ranges::copy(own, padded.begin());
  for (const auto& list : scene.ranks.all_gather(padded)) {
    std::ranges::copy_if(list, std::back_inserter(all.deepest),
                         [](const Overlap& overlap) { return overlap.depth > 0; });
  }
  keep_deepest(all.deepest);
  scene.interfaces.join(search.lists().pairs());
  prepare_compliances(scene, contacts);
  return all;
}

}  // namespace cairn
