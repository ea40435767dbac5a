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

bool Pouring::is_blocked(const BoundingBox& place, const Obstacle& obstacle) const {
  const double rounding = 1e-9 * radius_;
  const ObstacleShape* shape = obstacle.shape();
  if (shape == nullptr) {
    const Plane plane = obstacle.plane();
    return std::max(plane.distance_to(place), plane.distance_to(place.centre()) - radius_) <
           -rounding;
  }
  const auto ball = Ellipsoid::sphere(obstacle.frame().inverse_of(place.centre()), radius_);
  if (!ball.bounds().overlaps(shape->bounds())) return false;
  if (shape->index() != nullptr && contains(*shape->index(), ball.centre)) return true;
  PairMemory memory;
  memory.list_near({&ball}, {shape->outline(), shape->index()}, 0);
  std::vector<Touch> touches;
  return OutlineContact(0).find(&ball, shape->outline(), memory, {.flush = rounding}, touches) >
         rounding;
}

bool Pouring::pour(Bodies& bodies, std::span<const Obstacle> obstacles, const Communicator& ranks) {
  if (seed_.identity.id == end_id_) return false;
  bodies.move_outlines();
  std::vector<BoundingBox> inside;
  for (const Body& body : bodies.owned()) {
    if (body.bounds().overlaps(box_)) inside.push_back(body.bounds());
  }
  const BoxTree tree(inside);

  const std::vector<BoundingBox> places = draw_places();
  std::vector<double> blocked(places.size());
  for (int p = 0; p < std::ssize(places); ++p) {
    tree.for_each_overlap(places[p], [&](int /*body*/) { blocked[p] = 1; });
    if (blocked[p] > 0 || p % ranks.size() != ranks.rank()) continue;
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
