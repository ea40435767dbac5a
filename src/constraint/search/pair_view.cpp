#include "constraint/search/pair_view.hpp"

#include <algorithm>

#include "body/affine/affine_field.hpp"

namespace cairn {
namespace {

/// A point of a body's shape as a point on its nodes. `place` is where an ellipsoid's is.
SurfacePoint nodal_point(const Body& body, const SurfacePoint& point, const Vec3& place,
                         std::span<const Vec3> positions) {
  if (!body.prototype->is_affine()) return point;
  const auto* surface = std::get_if<Surface>(&body.posed);
  const Vec3 centre = AffineField::read(body.all_of(positions)).vector;
  return affine_point((surface != nullptr ? point.value_of(surface->positions()) : place) - centre);
}

}  // namespace

Ellipsoid seen_from(const RigidMap& frame, const Ellipsoid& ellipsoid) {
  return {frame.inverse_of(ellipsoid.centre),
          ellipsoid.radius > 0 ? ellipsoid.spread
                               : congruence(transposed(frame.rotation), ellipsoid.spread),
          ellipsoid.radius};
}

Vec3 periods_between(const Body& first, const Body& second, const PeriodicCell& cell) {
  const auto centre_of = [](const Body& body) {
    const auto* round = std::get_if<Ellipsoid>(&body.posed);
    return round != nullptr ? round->centre : body.bounds().centre();
  };
  return cell.periods_in(centre_of(first) - centre_of(second));
}

void PairView::look_at(const ContactPartners& pair, const Bodies& bodies,
                       std::span<const Obstacle> obstacles) {
  pair_ = pair;
  first_body_ = &bodies.all()[pair.first_body];
  second_body_ = nullptr;
  obstacle_ = nullptr;
  frame_.reset();
  first_ = first_body_->view();
  const CollisionShape& collider = first_body_->collision_shape();
  const CollisionShape* other = &collider;
  if (!pair.on_obstacle()) {
    second_body_ = &bodies.all()[pair.second_body];
    second_ = second_body_->view();
    other = &second_body_->collision_shape();
    const Vec3 periods = bodies.cell().repeats()
                             ? periods_between(*first_body_, *second_body_, bodies.cell())
                             : Vec3{};
    if (periods != Vec3{}) bring_into_frame(*first_body_, {.shift = periods});
  } else if (const Obstacle& obstacle = obstacles[pair.obstacle()]; obstacle.shape() == nullptr) {
    plane_ = obstacle.plane();
    second_ = &plane_;
  } else {
    obstacle_ = obstacle.shape();
    bring_into_frame(*first_body_, obstacle.cell().repeats()
                                       ? obstacle.frame_near(first_body_->bounds().centre())
                                       : obstacle.frame());
    second_ = obstacle.shape()->posed();
    other = &obstacle.shape()->collision_shape();
  }
  flush_tolerance_ = std::min(collider.flush_tolerance(), other->flush_tolerance());
  feature_size_ = std::min(collider.feature_size(), other->feature_size());
  if (!bodies.kinds().has_clumps) return;
  pose_parts(*first_body_, bodies.positions(), 0);
  parts_[1].clear();
  if (second_body_ != nullptr) pose_parts(*second_body_, bodies.positions(), 1);
}

void PairView::pose_parts(const Body& body, std::span<const Vec3> positions, int side) {
  parts_[side].clear();
  for (const auto& [centre, radius] : body.collision_shape().parts()) {
    const Vec3 place = AffineField::read(body.all_of(positions)).at(centre);
    parts_[side].push_back(Ellipsoid::sphere(side == 0 ? in_frame(place) : place, radius));
  }
}

/// The size is then twice the R* of the two, which Hertz's law needs.
void PairView::look_at_part(int part) {
  const std::size_t seconds = std::max<std::size_t>(parts_[1].size(), 1);
  if (!parts_[0].empty()) first_ = &parts_[0][part / seconds];
  if (!parts_[1].empty()) second_ = &parts_[1][part % seconds];
  double curvature = 0;
  for (const PosedShape& shape : {first_, second_}) {
    const auto* const* round = std::get_if<const Ellipsoid*>(&shape);
    if (round == nullptr) continue;
    curvature += 1 / ((*round)->radius > 0 ? (*round)->radius
                                           : std::pow(determinant((*round)->spread), 1.0 / 6));
  }
  feature_size_ = 2 / curvature;
}

void PairView::bring_into_frame(const Body& body, const RigidMap& frame) {
  frame_ = frame;
  if (const auto* round = std::get_if<Ellipsoid>(&body.posed)) {
    ellipsoid_ = seen_from(frame, *round);
    first_ = &ellipsoid_;
    return;
  }
  const auto& surface = std::get<Surface>(body.posed);
  next_nodes_.resize(surface.positions().size());
  std::ranges::transform(surface.positions(), next_nodes_.begin(),
                         [&](const Vec3& x) { return frame.inverse_of(x); });
  const bool is_alike = surface_ && &surface_->topology() == &surface.topology();
  if (!is_alike) surface_.emplace(surface.topology());
  // The pieces of one obstacle have one frame, and follow each other among a body's pairs.
  if (!is_alike || next_nodes_ != nodes_) {
    nodes_.swap(next_nodes_);
    surface_->move_to(nodes_);
    tree_.reset();
  }
  first_ = &*surface_;
}

std::array<IndexedShape, 2> PairView::indexed(std::span<const std::optional<SurfaceIndex>> trees) {
  std::array<IndexedShape, 2> both{{{first_}, {second_}}};
  const auto tree_of = [&](int body) {
    return !trees.empty() && trees[body] ? &*trees[body] : nullptr;
  };
  if (second_body_ != nullptr) {
    both[0].index = tree_of(pair_.first_body);
    both[1].index = tree_of(pair_.second_body);
  }
  if (frame_ && kind_of(first_) == ShapeKind::surface)
    both[0].index = tree_ ? &*tree_ : &tree_.emplace(*surface_);
  if (obstacle_ != nullptr) both[1].index = obstacle_->index();
  return both;
}

ContactPoint PairView::in_frame(ContactPoint geometry) const {
  geometry.point = in_frame(geometry.point);
  if (frame_) geometry.normal = transpose_times(frame_->rotation, geometry.normal);
  return geometry;
}

void PairView::set_contact(const ContactPoint& geometry, std::span<const Vec3> positions,
                           Contact& contact) const {
  static_cast<ContactPartners&>(contact) = pair_;
  contact.geometry = geometry;
  ContactPoint& placed = contact.geometry;
  if (frame_) {
    placed.point = (*frame_)(geometry.point);
    placed.normal = frame_->rotation * geometry.normal;
  }
  placed.first = nodal_point(*first_body_, geometry.first, placed.point, positions);
  if (second_body_ != nullptr) {
    placed.second = nodal_point(*second_body_, geometry.second, second_point(geometry), positions);
  }
}

}  // namespace cairn
