#include "constraint/wrenches/wrench_rows.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// The spin is the skew part of the velocity gradient.
Twist twist_at(const AffineField& velocities, const Vec3& arm) {
  return {velocities.at(arm), 0.5 * moment_of(velocities.matrix)};
}

Vec3 value_of(const WrenchRows::Side& side, const AffineField& velocities) {
  const Twist twist = twist_at(velocities, side.arm);
  return side.linear * twist.velocity + side.angular * twist.spin;
}

/// The transpose of value_of().
AffineField impulses_of(const WrenchRows::Side& side, const Vec3& impulse) {
  const Vec3 force = transpose_times(side.linear, impulse);
  return {force,
          outer(force, side.arm) + cross_matrix(0.5 * transpose_times(side.angular, impulse))};
}

Vec3 arm_to(const Grip& grip, const Bodies& bodies) {
  return grip.point - grip.lever -
         AffineField::read(bodies.all()[grip.body].all_of(bodies.positions())).vector;
}

}  // namespace

Twist Grip::twist(const Bodies& bodies, std::span<const Vec3> velocities) const {
  const Body& held = bodies.all()[body];
  const auto own = held.surface_of(velocities);
  if (patch == nullptr) {
    const Twist carrier = twist_at(AffineField::read(own), arm_to(*this, bodies));
    return {carrier.at(lever), carrier.spin};
  }
  const std::vector<Patch::Share> shares =
      patch->shares(held.surface_of(bodies.positions()), point);
  Twist sum;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    sum.velocity += shares[k].velocity * own[patch->nodes()[k]];
    sum.spin += shares[k].spin * own[patch->nodes()[k]];
  }
  return sum;
}

void Grip::flag_nodes(const Bodies& bodies, std::span<char> used) const {
  const auto own = bodies.all()[body].surface_of(used);
  if (patch == nullptr) return static_cast<void>(std::ranges::fill(own, 1));
  for (const int node : patch->nodes()) own[node] = 1;
}

void WrenchRows::clear() {
  row_starts_.resize(1);
  sides_.clear();
  terms_.clear();
}

void WrenchRows::add_side(const Grip& grip, const Mat3& linear, const Mat3& angular) {
  ++row_starts_.back();
  if (grip.patch == nullptr) {
    const auto& responder = bodies_->responder_of(grip.body);
    sides_.push_back({size() - 1, grip.body, &responder, arm_to(grip, *bodies_), linear,
                      angular - linear * cross_matrix(grip.lever)});
    return;
  }
  const auto begin = static_cast<int>(terms_.size());
  const std::vector<Patch::Share> shares =
      grip.patch->shares(bodies_->all()[grip.body].surface_of(bodies_->positions()), grip.point);
  for (std::size_t k = 0; k < shares.size(); ++k) {
    terms_.push_back(
        {grip.patch->nodes()[k], linear * shares[k].velocity + angular * shares[k].spin});
  }
  sides_.push_back({.row = size() - 1,
                    .body = grip.body,
                    .begin = begin,
                    .end = static_cast<int>(terms_.size())});
}

void WrenchRows::add_contact(const Contact& contact, const Mat3& frame) {
  add_row();
  contact.for_each_side([&](int body, const SurfacePoint& point, double sign) {
    ++row_starts_.back();
    if (bodies_->all()[body].prototype->is_affine()) {
      sides_.push_back(
          {size() - 1, body, &bodies_->responder_of(body), arm_of(point), sign * frame});
      return;
    }
    const auto begin = static_cast<int>(terms_.size());
    for (int k = 0; k < point.count; ++k)
      terms_.push_back({point.term(k).node, sign * point.term(k).weight * frame});
    sides_.push_back({.row = size() - 1, .body = body, .begin = begin, .end = begin + point.count});
  });
}

Vec3 WrenchRows::value_in(const Side& side, const AffineField& velocities) const {
  if (side.responder != nullptr) return value_of(side, velocities);
  const auto& nodes = body_of(side).collision_shape().mesh().nodes;
  Vec3 sum;
  for (const Term& term : terms_of(side))
    sum += term.factor * velocities.at(bodies_->rotations()[side.body] * nodes[term.node]);
  return sum;
}

bool WrenchRows::is_idle(int row, int component) const {
  return std::ranges::all_of(sides_of(row), [&](const Side& side) {
    return side.linear[component] == Vec3{} && side.angular[component] == Vec3{} &&
           std::ranges::all_of(terms_of(side),
                               [&](const Term& term) { return term.factor[component] == Vec3{}; });
  });
}

void WrenchRows::gather(std::span<const Vec3> nodal, std::span<Vec3> rows) const {
  std::ranges::fill(rows, Vec3{});
  for (const Side& side : sides_) {
    const auto own = body_of(side).surface_of(nodal);
    if (side.responder != nullptr) rows[side.row] += value_of(side, AffineField::read(own));
    for (const Term& term : terms_of(side)) rows[side.row] += term.factor * own[term.node];
  }
}

void WrenchRows::scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const {
  for (const Side& side : sides_) {
    const Vec3& impulse = impulses[side.row];
    const auto own = body_of(side).surface_of(nodal);
    if (side.responder != nullptr) impulses_of(side, impulse).add_to(own);
    for (const Term& term : terms_of(side)) own[term.node] += transpose_times(term.factor, impulse);
  }
}

void WrenchRows::add_response(Response response, const Side& side, const Vec3& impulse,
                              std::span<Vec3> changes) const {
  const Body& body = body_of(side);
  if (side.responder != nullptr) {
    side.responder->answer(response, body.member, impulses_of(side, impulse))
        .add_to(body.all_of(changes));
  }
  for (const Term& term : terms_of(side)) {
    bodies_->batch_of(side.body).add_response(response, side.body, SurfacePoint::at_node(term.node),
                                              transpose_times(term.factor, impulse), changes);
  }
}

Vec3 WrenchRows::change_at(const Side& side, std::span<const Vec3> changes) const {
  if (side.responder != nullptr) {
    return value_of(side, AffineField::read(body_of(side).all_of(changes)));
  }
  Vec3 sum;
  for (const Term& term : terms_of(side)) {
    sum += term.factor * bodies_->batch_of(side.body).change_at(
                             side.body, SurfacePoint::at_node(term.node), changes);
  }
  return sum;
}

Mat3 WrenchRows::compliance(Response response, const Side& side, std::span<Vec3> scratch) const {
  Mat3 block;  // it is symmetric, so its columns are its rows
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::fill(body_of(side).surface_of(scratch), Vec3{});
    add_response(response, side, Mat3::identity()[axis], scratch);
    block[axis] = change_at(side, scratch);
  }
  return block;
}

}  // namespace cairn
