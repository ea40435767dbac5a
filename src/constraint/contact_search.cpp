#include "constraint/contact_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "core/threads.hpp"

namespace cairn {
namespace {

/// How far a body may move before the lists are rebuilt.
double skin(const Body& body) { return 0.1 * body.prototype->surface().mean_edge; }

/// The finer surface goes first, as it offers all its nodes.
bool goes_first(const Body& a, const Body& b) {
  const double a_edge = a.prototype->surface().mean_edge;
  const double b_edge = b.prototype->surface().mean_edge;
  const bool equally_fine = std::abs(a_edge - b_edge) < 1e-6 * a_edge;
  return equally_fine ? a.identity.id < b.identity.id : a_edge < b_edge;
}

/// The least distance from the obstacle to a point in the box.
double clearance(const Obstacle& obstacle, const BoundingBox& box) {
  const Vec3 normal = obstacle.normal();
  Vec3 nearest;
  for (int axis = 0; axis < 3; ++axis) {
    nearest[axis] = normal[axis] > 0 ? box.lower[axis] : box.upper[axis];
  }
  return obstacle.distance_to(nearest);
}

}  // namespace

ContactSearch::ContactSearch(Bodies& bodies, std::span<const Obstacle> obstacles,
                             GhostExchange& ghosts, double flush_tolerance,
                             const Communicator& ranks)
    : bodies_(bodies),
      obstacles_(obstacles),
      ghosts_(ghosts),
      flush_tolerance_(flush_tolerance),
      ranks_(ranks),
      owned_by_id_(bodies.owned().size()),
      boxes_(bodies.owned().size()),
      listed_positions_(bodies.owned_node_count()) {
  std::iota(owned_by_id_.begin(), owned_by_id_.end(), 0);
  std::ranges::sort(owned_by_id_, {}, [&](int b) { return bodies.owned()[b].identity.id; });
}

ContactSearch::Survey ContactSearch::survey(const Vec3& gravity, double time_step) {
  BoundingBox velocities;
  double overrun = -BoundingBox::far;  // the most that a body has moved beyond its skin
  for (std::size_t b = 0; b < boxes_.size(); ++b) {
    const Body& body = bodies_.owned()[b];
    const auto positions = body.surface_of(bodies_.positions());
    const auto listed = body.surface_of(listed_positions_);
    boxes_[b] = BoundingBox::around(positions);
    double moved = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      moved = std::max(moved, squared_norm(positions[i] - listed[i]));
    }
    overrun = std::max(overrun, std::sqrt(moved) - skin(body));

    velocities.include(BoundingBox::around(body.surface_of(bodies_.velocities())));
    for (const Obstacle& obstacle : obstacles_) {
      velocities.include(obstacle.velocity_at(boxes_[b].centre()));
    }
  }
  std::array most{velocities.upper[0],
                  velocities.upper[1],
                  velocities.upper[2],
                  -velocities.lower[0],
                  -velocities.lower[1],
                  -velocities.lower[2],
                  overrun};
  ranks_.max_each(most);

  // An impact passes through touching bodies within one step, so any gap may close at the greatest
  // relative speed in the model. A lever or a rebound may add to that.
  const double spread = norm({most[0] + most[3], most[1] + most[4], most[2] + most[5]});
  const double reach = 1.5 * time_step * (spread + time_step * norm(gravity));
  // The lists hold the features within the two skins plus twice the reach of that time.
  return {reach, listed_reach_ >= 0 && 2 * most[6] + reach <= 2 * listed_reach_};
}

void ContactSearch::rebuild_lists(double reach) {
  const bool first_lists = listed_reach_ < 0;
  listed_reach_ = reach;
  std::copy_n(bodies_.positions().begin(), listed_positions_.size(), listed_positions_.begin());
  const auto padding = [&](const Body& body) {
    return skin(body) + reach + body.prototype->surface().flush_tolerance;
  };
  std::vector<BoundingBox> padded;
  for (std::size_t b = 0; b < boxes_.size(); ++b) {
    padded.push_back(boxes_[b].grown(padding(bodies_.owned()[b])));
  }
  const std::vector<BodyPair> found = ghosts_.find_pairs(padded);
  ghosts_.update_ghosts();

  const auto all = bodies_.all();
  std::vector<std::optional<SurfaceIndex>> indices(all.size());
  pairs_.clear();
  for (BodyPair pair : found) {
    if (!goes_first(all[pair.first], all[pair.second])) std::swap(pair.first, pair.second);
    pairs_.push_back({{all[pair.first].identity.id, all[pair.second].identity.id}, pair});
    for (const int b : {pair.first, pair.second}) {
      if (!indices[b]) indices[b].emplace(all[b].surface);
    }
  }
  std::ranges::sort(pairs_, {}, &Pair::key);
  for_each_index(std::ssize(pairs_), 16, [&](int p) {
    const auto [first, second] = pairs_[p].bodies;
    // An overlap keeps features apart too. At the start it may be as deep as can be seen at all.
    const double deepest =
        deepest_visible_overlap(all[first].prototype->surface(), all[second].prototype->surface());
    const double overlap = first_lists ? deepest : std::min(deepest, overlap_);
    pairs_[p].near = find_near_features(*indices[first], *indices[second],
                                        padding(all[first]) + padding(all[second]) + overlap);
  });
}

void ContactSearch::touch_obstacles(int body, double reach, std::vector<Contact>& contacts) const {
  const Body& owned = bodies_.owned()[body];
  const SurfaceTopology& topology = owned.prototype->surface();
  const double widest = reach + topology.flush_tolerance;
  for (int o = 0; o < std::ssize(obstacles_); ++o) {
    const Obstacle& obstacle = obstacles_[o];
    if (clearance(obstacle, boxes_[body]) > widest) continue;
    const auto positions = owned.surface.positions();
    for (int node = 0; node < std::ssize(positions); ++node) {
      const double gap = obstacle.distance_to(positions[node]);
      if (gap > widest) continue;
      contacts.push_back({.pair = {owned.identity.id, -1 - o},
                          .first_body = body,
                          .touch = {.key = {.feature = node},
                                    .first = SurfacePoint::at_node(node),
                                    .point = positions[node],
                                    .normal = obstacle.normal(),
                                    .gap = gap,
                                    .size = topology.nodes[node].size}});
    }
  }
}

void ContactSearch::find(const Vec3& gravity, double time_step, std::vector<Contact>& contacts) {
  const Survey now = survey(gravity, time_step);
  if (now.lists_hold) {
    ghosts_.update_ghosts();
  } else {
    rebuild_lists(now.reach);
  }

  const auto all = bodies_.all();
  narrow_phases_.resize(omp_get_max_threads(), NarrowPhase(flush_tolerance_));
  for_each_index(std::ssize(pairs_), 64, [&](int p) {
    Pair& pair = pairs_[p];
    pair.overlap = narrow_phases_[omp_get_thread_num()].find(all[pair.bodies.first].surface,
                                                             all[pair.bodies.second].surface,
                                                             pair.near, now.reach, pair.touches);
  });

  contacts.clear();
  double overlap = 0;
  for (const int body : owned_by_id_) touch_obstacles(body, now.reach, contacts);
  for (const Contact& contact : contacts) overlap = std::max(overlap, -contact.touch.gap);
  for (const Pair& pair : pairs_) {
    overlap = std::max(overlap, pair.overlap);
    for (const Touch& touch : pair.touches) {
      contacts.push_back({pair.key, pair.bodies.first, pair.bodies.second, touch});
    }
  }
  overlap_ = ranks_.max(overlap);
}

}  // namespace cairn
