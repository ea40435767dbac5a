#include "dynamics/pouring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "geometry/containment.hpp"
#include "geometry/outline_contact.hpp"

namespace cairn {
namespace {

/// A cell is at least this much larger than a body, so that the bodies do not line up.
constexpr double looseness = 1.1;
constexpr double most_cells_in_a_row = 1e6;

/// The distance from `point` to the farthest point of a figure that is turned by `rotation`.
double farthest(const Figure& figure, const Mat3& rotation, const Vec3& point) {
  double distance = figure.is_round() ? std::ranges::max(figure.radii().components) : 0;
  for (const Vec3& node : figure.mesh().nodes) {
    distance = std::max(distance, norm(rotation * node - point));
  }
  return distance;
}

}  // namespace

Pouring::Pouring(const Model& model, int group, long long first_id, std::span<const Piece> pieces,
                 PrototypeLibrary& library)
    : first_id_(first_id) {
  const Group& poured = model.groups[group];
  const Pour& pour = poured.pour.value();
  seed_ = {{first_id, group}, rotation_of(poured), {}, poured.velocity, poured.angular_velocity};
  end_id_ = first_id + pour.count;
  box_ = {pour.lower, pour.upper};
  random_.seed(pour.seed);

  for (const Piece& piece : pieces) {
    const Figure& figure = library.prototype(piece.prototype).figure();
    const BoundingBox bounds = figure.bounds(seed_.rotation);
    kinds_.push_back({piece.prototype, bounds.centre()});
    size_ = componentwise_max(size_, bounds.upper - bounds.lower);
    radius_ = std::max(radius_, farthest(figure, seed_.rotation, bounds.centre()));
  }

  const Vec3 room = box_.upper - box_.lower;
  const Vec3 down = normalized(model.gravity);
  const auto width = [&](int axis) { return room[axis] * (1 - std::abs(down[axis])); };
  for (int axis = 0; axis < 3; ++axis) {
    if (room[axis] < (1 - 1e-9) * size_[axis]) {
      throw InputError("Bodies/" + poured.name + "/Pour/Upper",
                       fmt::format("the box is {:g} long in {}, and a body needs {:g}", room[axis],
                                   "xyz"[axis], size_[axis]),
                       "Move Lower and Upper further apart");
    }
    cells_.count[axis] = static_cast<int>(
        std::clamp(room[axis] / (looseness * size_[axis]), 1.0, most_cells_in_a_row));
    cells_.spacing[axis] = room[axis] / cells_.count[axis];
    if (width(axis) > width(slab_axis_)) slab_axis_ = axis;
  }
}

/// In [0, 1). The standard library's distributions differ from one library to another.
double Pouring::draw() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

/// The start of a shuffle of all the cells, in memory that grows with that start alone.
std::vector<long long> Pouring::draw_cells() {
  const long long all = cells_.size();
  std::vector<long long> cells(std::min(all, 2 * (end_id_ - seed_.identity.id) + 64));
  std::unordered_map<long long, long long> moved;
  const auto at = [&](long long place) { return moved.try_emplace(place, place).first->second; };
  for (long long i = 0; i < std::ssize(cells); ++i) {
    const auto other = i + static_cast<long long>(random_() % (all - i));
    cells[i] = at(other);
    const long long swapped = at(i);
    moved[other] = swapped;
  }
  return cells;
}

std::vector<BoundingBox> Pouring::draw_places() {
  std::vector<BoundingBox> places;
  for (const long long cell : draw_cells()) {
    Vec3 lower = box_.lower + cells_.offset(cell);
    for (int axis = 0; axis < 3; ++axis) lower[axis] += draw() * (cells_.spacing - size_)[axis];
    places.push_back({lower, lower + size_});
  }
  return places;
}

bool Pouring::is_blocked(const BoundingBox& place, const IndexedOutline& solid,
                         const RigidMap& frame) const {
  const double rounding = 1e-9 * radius_;
  OutlineContact narrow_phase(0);
  std::vector<Touch> touches;
  const auto meets_ball = [&](const Vec3& centre, double radius) {
    const auto ball = Ellipsoid::sphere(frame.inverse_of(centre), radius);
    if (solid.index != nullptr && contains(*solid.index, ball.centre)) return true;
    PairMemory memory;
    memory.list_near({&ball}, solid, 0);
    return narrow_phase.find(&ball, solid.outline, memory, {.flush = rounding}, touches) > rounding;
  };
  if (!meets_ball(place.centre(), radius_)) return false;

  // A ball is a poor cover for a plate or a rod, so the place is halved where the solid comes near.
  const double finest = std::max(std::ranges::min(size_.components) / 4, radius_ / 100);
  for (std::vector<BoundingBox> parts{place}; !parts.empty();) {
    BoundingBox part = parts.back();
    parts.pop_back();
    const Vec3 size = part.upper - part.lower;
    if (!meets_ball(part.centre(), norm(size) / 2)) continue;
    if (norm(size) / 2 <= finest) return true;
    const auto axis =
        static_cast<int>(std::ranges::max_element(size.components) - size.components.begin());
    const double middle = part.centre()[axis];
    parts.push_back(part);
    parts.back().upper[axis] = part.lower[axis] = middle;
    parts.push_back(part);
  }
  return false;
}

bool Pouring::is_blocked(const BoundingBox& place, const Obstacle& obstacle) const {
  const ObstacleShape* shape = obstacle.shape();
  if (shape == nullptr) {
    const Plane plane = obstacle.plane();
    return std::max(plane.distance_to(place), plane.distance_to(place.centre()) - radius_) <
           -1e-9 * radius_;
  }
  const Vec3 centre = obstacle.frame().inverse_of(place.centre());
  return shape->bounds().grown(radius_).overlaps({centre, centre}) &&
         is_blocked(place, {shape->outline(), shape->index()}, obstacle.frame());
}

std::vector<double> Pouring::blocked_by(std::span<const Body> bodies,
                                        std::span<const BoundingBox> places) const {
  const BoxTree tree(places);
  std::vector<double> blocked(places.size());
  for (const Body& body : bodies) {
    const BoundingBox bounds = body.bounds();
    // The bounds of a body like those that are poured waste little room.
    const bool is_small = norm(bounds.upper - bounds.lower) < 2 * norm(size_);
    const auto* surface = std::get_if<Surface>(&body.outline);
    std::optional<SurfaceIndex> index;
    tree.for_each_overlap(bounds, [&](int p) {
      if (blocked[p] > 0) return;
      if (!is_small && surface != nullptr && !index) index.emplace(*surface);
      if (is_small || is_blocked(places[p], {body.view(), index ? &*index : nullptr}, {}))
        blocked[p] = 1;
    });
  }
  return blocked;
}

bool Pouring::pour(Bodies& bodies, std::span<const Obstacle> obstacles, const Communicator& ranks) {
  if (seed_.identity.id == end_id_) return false;
  bodies.move_outlines();
  const std::vector<BoundingBox> places = draw_places();
  std::vector<double> blocked = blocked_by(bodies.owned(), places);
  for (int p = ranks.rank(); p < std::ssize(places); p += ranks.size()) {
    if (blocked[p] > 0) continue;
    const auto blocks = [&](const Obstacle& obstacle) { return is_blocked(places[p], obstacle); };
    blocked[p] = std::ranges::any_of(obstacles, blocks) ? 1 : 0;
  }
  ranks.max_each(blocked);

  const long long id_before = seed_.identity.id;
  std::vector<BodySeed> own;
  for (std::size_t p = 0; p < places.size() && seed_.identity.id < end_id_; ++p) {
    if (blocked[p] > 0) continue;
    const Kind& kind = kinds_[(seed_.identity.id - first_id_) % kinds_.size()];
    seed_.identity.prototype = kind.prototype;
    seed_.centre = places[p].centre() - kind.middle;
    const double along =
        (places[p].centre() - box_.lower)[slab_axis_] / (box_.upper - box_.lower)[slab_axis_];
    if (static_cast<int>(along * ranks.size()) == ranks.rank()) own.push_back(seed_);
    ++seed_.identity.id;
  }
  if (!own.empty()) bodies.add(own);
  return seed_.identity.id > id_before;
}

}  // namespace cairn
