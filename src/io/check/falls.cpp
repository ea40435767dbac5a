#include "io/check/falls.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/disjoint_sets.hpp"
#include "core/gather.hpp"
#include "core/rotation.hpp"
#include "geometry/broad_phase.hpp"

// All boxes here are in an upright frame, whose z points against gravity.

namespace cairn {
namespace {

/// A body, the box of a Pour, or a fixed thing: a bounded obstacle or a sink.
struct Thing {
  BoundingBox box{};
  int group = -1;        ///< negative for a fixed thing
  long long id = -1;     ///< of a body
  long long bodies = 1;  ///< that it stands for
};

BoundingBox turned_box(const Mat3& turn, const Vec3& lower, const Vec3& upper) {
  const Vec3 half = 0.5 * (upper - lower);
  Vec3 reach;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 edge;
    edge[axis] = half[axis];
    const Vec3 turned = turn * edge;
    reach += componentwise_max(turned, -turned);
  }
  const Vec3 centre = turn * (lower + half);
  return {centre - reach, centre + reach};
}

/// In the order of their ids.
std::vector<Thing> own_bodies(const Simulation& simulation, const Mat3& upright,
                              const Communicator& ranks) {
  std::vector<Thing> things;
  for (const BodyState& body : simulation.bodies()) things.push_back({{}, body.group, body.id});
  const Fields fields = simulation.fields();
  std::map<long long, BoundingBox> pieces;  // of split bodies that other ranks own
  const auto box_of = [&](long long id) -> BoundingBox& {
    const auto own = std::ranges::lower_bound(things, id, {}, &Thing::id);
    return own != things.end() && own->id == id ? own->box : pieces[id];
  };
  auto body = fields.body.begin();
  const auto add = [&](const auto& cell) {
    BoundingBox& box = box_of(*body++);
    for (const int node : cell) box.include(upright * fields.mesh.nodes[node]);
  };
  std::ranges::for_each(fields.mesh.elements, add);
  std::ranges::for_each(fields.facets, add);
  for (const FieldPiece& piece : fields.pieces) {
    for (const BoundingBox& box : ranks.all_gather(box_of(piece.body)))
      box_of(piece.body).include(box);
  }
  for (const Particle& round : fields.particles) {
    box_of(round.body) =
        Ellipsoid::with_axes(upright * round.centre, upright * round.axes).bounds();
  }
  return things;
}

void add_other_things(const Model& model, std::span<const GroupState> groups,
                      std::span<const Obstacle> obstacles, const Mat3& upright,
                      std::vector<Thing>& things) {
  for (int g = 0; g < std::ssize(groups); ++g) {
    const auto& pour = model.groups[g].pour;
    if (!pour || groups[g].waiting == 0) continue;
    things.push_back({turned_box(upright, pour->lower, pour->upper), g, -1, groups[g].waiting});
  }
  for (const Sink& sink : model.sinks)
    things.push_back({turned_box(upright, sink.lower, sink.upper)});
  for (const Obstacle& obstacle : obstacles) {
    if (obstacle.shape() == nullptr) continue;
    const BoundingBox box =
        obstacle.shape()->collision_shape().bounds(upright * obstacle.frame().rotation);
    const Vec3 origin = upright * obstacle.frame().shift;
    things.push_back({{origin + box.lower, origin + box.upper}});
  }
}

/// The planes that face upwards.
std::vector<Plane> floors_among(std::span<const Obstacle> obstacles, const Mat3& upright) {
  std::vector<Plane> floors;
  for (const Obstacle& obstacle : obstacles) {
    const Plane plane{upright * obstacle.frame().shift, upright * obstacle.plane().normal};
    if (obstacle.shape() == nullptr && plane.normal[2] > 1e-6) floors.push_back(plane);
  }
  return floors;
}

double fall_to_floor(const BoundingBox& box, const Plane& floor) {
  Vec3 corner;
  for (int i = 0; i < 3; ++i) corner[i] = floor.normal[i] > 0 ? box.lower[i] : box.upper[i];
  return std::max(0.0, floor.distance_to(corner) / floor.normal[2]);
}

/// The height of what has been put down so far, on a grid of columns under the bodies.
class Skyline {
 public:
  explicit Skyline(std::span<const Thing> things) {
    for (const Thing& thing : things) {
      if (thing.group >= 0) area_.include(thing.box);
    }
  }

  void put(const BoundingBox& box) {
    for_columns(box, [&](double& top) { top = std::max(top, box.upper[2]); });
  }

  /// Infinite if nothing is under the box.
  double fall_of(const BoundingBox& box) {
    double highest = -BoundingBox::far;
    for_columns(box, [&](double top) { highest = std::max(highest, top); });
    return std::max(0.0, box.lower[2] - highest);
  }

 private:
  static constexpr int side = 128;

  template <class Visit>
  void for_columns(const BoundingBox& box, const Visit& visit) {
    for (int i = 0; i < 2; ++i) {
      if (!(box.upper[i] >= area_.lower[i] && box.lower[i] <= area_.upper[i])) return;
    }
    const auto cell = [&](const Vec3& point, int i) {
      const double share = (point[i] - area_.lower[i]) / (area_.upper[i] - area_.lower[i]);
      return share > 0 ? static_cast<int>(std::min(share * side, side - 1.0)) : 0;
    };
    for (int y = cell(box.lower, 1); y <= cell(box.upper, 1); ++y) {
      for (int x = cell(box.lower, 0); x <= cell(box.upper, 0); ++x) visit(tops_[y * side + x]);
    }
  }

  BoundingBox area_;
  std::vector<double> tops_ = std::vector<double>(side * side, -BoundingBox::far);
};

/// Things that nearly touch or are joined fall together. The set of the index `things.size()` is
/// held by the ground. `body_count` bodies come first, in the order of their ids.
DisjointSets clusters_of(const Model& model, std::span<const Thing> things, std::size_t body_count,
                         std::span<const JointState> joints) {
  const int ground = static_cast<int>(things.size());
  DisjointSets clusters(things.size() + 1);
  std::set<std::string> held;
  for (const Load& load : model.loads) {
    if (load.type == LoadType::fixed || load.type == LoadType::velocity) held.insert(load.group);
  }
  std::vector<BoundingBox> boxes;
  for (int t = 0; t < ground; ++t) {
    const Thing& thing = things[t];
    const double min_size = std::ranges::min((thing.box.upper - thing.box.lower).components);
    boxes.push_back(thing.group < 0 ? thing.box : thing.box.grown(0.01 * min_size));
    if (thing.group < 0 || held.contains(model.groups[thing.group].name)) clusters.join(t, ground);
  }
  for (const auto [first, second] : overlapping_pairs(boxes)) clusters.join(first, second);
  const auto index_of = [&](long long id) {
    const auto bodies = things.first(body_count);
    if (id < 0) return ground;
    return static_cast<int>(std::ranges::lower_bound(bodies, id, {}, &Thing::id) - bodies.begin());
  };
  for (const JointState& joint : joints) {
    clusters.join(index_of(joint.bodies[0]), index_of(joint.bodies[1]));
  }
  return clusters;
}

/// The fall of each thing. Clusters are put down from the lowest up.
std::vector<double> falls_of(std::span<const Thing> things, DisjointSets clusters,
                             std::span<const Plane> floors) {
  const int ground = clusters.find(static_cast<int>(things.size()));
  std::map<int, std::vector<int>> members;
  for (int t = 0; t < std::ssize(things); ++t) {
    // Each thing that the ground holds takes its own turn, so that none lands on one above it.
    members[clusters.find(t) == ground ? t : clusters.find(t)].push_back(t);
  }
  const auto bottom = [&](int t) { return things[t].box.lower[2]; };
  std::multimap<double, const std::vector<int>*> by_height;
  for (const auto& [first, cluster] : members) {
    by_height.emplace(bottom(std::ranges::min(cluster, {}, bottom)), &cluster);
  }

  Skyline skyline(things);
  std::vector<double> falls(things.size());
  for (const auto& [height, cluster] : by_height) {
    double fall = clusters.find(cluster->front()) == ground ? 0 : BoundingBox::far;
    for (const int t : *cluster) {
      for (const Plane& floor : floors) fall = std::min(fall, fall_to_floor(things[t].box, floor));
      if (fall > 0) fall = std::min(fall, skyline.fall_of(things[t].box));
    }
    for (const int t : *cluster) {
      falls[t] = fall;
      if (fall < BoundingBox::far) skyline.put(things[t].box);
    }
  }
  return falls;
}

}  // namespace

std::vector<GroupFall> group_falls(const Model& model, const Simulation& simulation,
                                   std::span<const Obstacle> obstacles, const Communicator& ranks) {
  if (!(norm(model.gravity) > 0)) return {};
  const Mat3 upright = frame_around(-normalized(model.gravity));
  const std::vector<GroupState> groups = simulation.groups();
  const std::vector<JointState> joints = simulation.joints();
  std::vector<Thing> things = gather<Thing>(own_bodies(simulation, upright, ranks), ranks);
  if (ranks.rank() != 0) return {};
  std::ranges::sort(things, {}, &Thing::id);
  const std::size_t body_count = things.size();
  add_other_things(model, groups, obstacles, upright, things);
  const std::vector<double> falls = falls_of(things, clusters_of(model, things, body_count, joints),
                                             floors_among(obstacles, upright));

  std::vector<GroupFall> by_group(groups.size());
  for (std::size_t t = 0; t < things.size(); ++t) {
    if (things[t].group < 0) continue;
    GroupFall& group = by_group[things[t].group];
    if (falls[t] < BoundingBox::far) {
      group.least = std::min(group.least, falls[t]);
      group.greatest = std::max(group.greatest, falls[t]);
    } else {
      if (group.unsupported == 0) group.first_unsupported = things[t].id;
      group.unsupported += things[t].bodies;
    }
  }
  return by_group;
}

}  // namespace cairn
