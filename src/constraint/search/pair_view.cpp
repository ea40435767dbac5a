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

void PairView::look_at(const ContactPartners& pair, std::span<const Body> bodies,
                       std::span<const Obstacle> obstacles) {
  pair_ = pair;
  first_body_ = &bodies[pair.first_body];
  second_body_ = nullptr;
  framing_ = nullptr;
  first_ = first_body_->view();
  const CollisionShape& collider = first_body_->collision_shape();
  const CollisionShape* other = &collider;
  if (!pair.on_obstacle()) {
    second_body_ = &bodies[pair.second_body];
    second_ = second_body_->view();
    other = &second_body_->collision_shape();
  } else if (const Obstacle& obstacle = obstacles[pair.obstacle()]; obstacle.shape() == nullptr) {
    plane_ = obstacle.plane();
    second_ = &plane_;
  } else {
    framing_ = &obstacle;
    bring_into_frame(*first_body_);
    second_ = obstacle.shape()->posed();
    other = &obstacle.shape()->collision_shape();
  }
  flush_tolerance_ = std::min(collider.flush_tolerance(), other->flush_tolerance());
  feature_size_ = std::min(collider.feature_size(), other->feature_size());
}

void PairView::bring_into_frame(const Body& body) {
  const RigidMap& frame = framing_->frame();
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
  } else if (framing_ != nullptr) {
    if (kind_of(first_) == ShapeKind::surface)
      both[0].index = tree_ ? &*tree_ : &tree_.emplace(*surface_);
    both[1].index = framing_->shape()->index();
  }
  return both;
}

ContactPoint PairView::in_frame(ContactPoint geometry) const {
  geometry.point = in_frame(geometry.point);
  if (framing_ != nullptr)
    geometry.normal = transpose_times(framing_->frame().rotation, geometry.normal);
  return geometry;
}

void PairView::set_contact(const ContactPoint& geometry, std::span<const Vec3> positions,
                           Contact& contact) const {
  static_cast<ContactPartners&>(contact) = pair_;
  contact.geometry = geometry;
  ContactPoint& placed = contact.geometry;
  if (framing_ != nullptr) {
    placed.point = framing_->frame()(geometry.point);
    placed.normal = framing_->frame().rotation * geometry.normal;
  }
  placed.first = nodal_point(*first_body_, geometry.first, placed.point, positions);
  if (second_body_ != nullptr) {
    placed.second = nodal_point(*second_body_, geometry.second, second_point(placed), positions);
  }
}

}  // namespace cairn
