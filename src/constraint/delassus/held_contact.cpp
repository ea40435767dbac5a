#include "constraint/delassus/held_contact.hpp"

namespace cairn {
namespace {

/// With less freedom than this, an axis counts as held.
constexpr double min_freedom = 1e-2;

/// The same along the normal. An elastic contact must move a hundredth as far as its nodes do. A
/// rigid one must move a tenth as far, as its whole body slides aside to open it.
double min_normal_freedom(Response response) { return response == Response::elastic ? 1e-4 : 1e-2; }

}  // namespace

std::optional<HeldContact> HeldContact::of(const Contact& contact, const Bodies& bodies,
                                           Response response) {
  const auto prototype = [&](int body) -> auto& { return *bodies.all()[body].prototype; };
  // No rigid move changes the gap between two points of one body.
  const bool is_within = contact.is_one_body() && response == Response::rigid;
  if (!is_within && (!prototype(contact.first_body).is_supported() ||
                     (!contact.on_obstacle() && !prototype(contact.second_body).is_supported())))
    return std::nullopt;

  HeldContact held;
  held.normal_ = contact.geometry.normal;
  held.response_ = response;
  contact.for_each_side([&](int body, const SurfacePoint& point, double /*sign*/) {
    held.freedom_ =
        componentwise_max(held.freedom_, prototype(body).supports().freedom_at(response, point));
    held.inverse_mass_ += 1 / prototype(body).inertia().mass;
  });
  if (is_within) held.freedom_ = {};
  return held;
}

bool HeldContact::has_fixed_gap() const {
  return dot(normal_, Mat3::diagonal(freedom_) * normal_) < min_normal_freedom(response_);
}

Mat3 HeldContact::definite_block(const Mat3& block, const Mat3& frame) const {
  const double typical = trace(block) > 0 ? trace(block) / 3 : inverse_mass_;
  Vec3 filling;
  for (int axis = 0; axis < 3; ++axis) {
    if (freedom_[axis] < min_freedom) filling[axis] = typical;
  }
  return block + frame * Mat3::diagonal(filling) * transposed(frame);
}

}  // namespace cairn
