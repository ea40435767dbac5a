#pragma once

#include <span>
#include <vector>

#include "body/bodies.hpp"
#include "constraint/contact.hpp"
#include "constraint/wrenches/patch.hpp"

namespace cairn {

/// Where a row holds a body.
struct Grip {
  int body = 0;                  ///< an index into Bodies::all()
  Vec3 point{};                  ///< in space
  const Patch* patch = nullptr;  ///< for finite elements
  /// To that point, from the material point that carries it on a rigid arm. A slider's may lie far
  /// outside its body, where the body's stretching must not reach.
  Vec3 lever{};

  /// The velocity at the point, and the spin there. `velocities` are nodal.
  [[nodiscard]] Twist twist(const Bodies& bodies, std::span<const Vec3> velocities) const;

  /// Sets the flags of the entries of the nodal arrays that it acts on.
  void flag_nodes(const Bodies& bodies, std::span<char> used) const;
};

/// The rows of H that couples and joints add. Each is a sum over one or two sides of
/// linear · v + angular · ω, for the twist (v, ω) at a grip. That form is general, so
/// the rows of contacts can be put into it too.
class WrenchRows {
 public:
  struct Side {
    int row = 0;
    int body = 0;

    // On a rigid or pseudo-rigid body:
    const AffineResponder* responder = nullptr;
    Vec3 arm{};
    Mat3 linear{};
    Mat3 angular{};

    // On finite elements, a range of the terms:
    int begin = 0;
    int end = 0;
  };

  struct Term {
    int node = 0;  ///< of the body
    Mat3 factor{};
  };

  /// The bodies must outlive this object.
  explicit WrenchRows(const Bodies& bodies) : bodies_(&bodies) {}

  void clear();
  void add_row() { row_starts_.push_back(row_starts_.back()); }
  /// To the last row.
  void add_side(const Grip& grip, const Mat3& linear, const Mat3& angular);
  /// A whole row, whose components are along the rows of `frame`.
  void add_contact(const Contact& contact, const Mat3& frame);

  [[nodiscard]] int size() const { return static_cast<int>(row_starts_.size()) - 1; }
  [[nodiscard]] std::span<const Side> sides() const { return sides_; }
  [[nodiscard]] std::span<const Side> sides_of(int row) const {
    return sides().subspan(row_starts_[row], row_starts_[row + 1] - row_starts_[row]);
  }

  [[nodiscard]] std::span<const Term> terms_of(const Side& side) const {
    return std::span(terms_).subspan(side.begin, side.end - side.begin);
  }
  /// The side's part of its row, if its body has these velocities about its centre.
  [[nodiscard]] Vec3 value_in(const Side& side, const AffineField& velocities) const;

  /// Whether that component of the row is zero throughout.
  [[nodiscard]] bool is_idle(int row, int component) const;

  /// rows = H nodal
  void gather(std::span<const Vec3> nodal, std::span<Vec3> rows) const;
  /// nodal += Hᵀ impulses
  void scatter(std::span<const Vec3> impulses, std::span<Vec3> nodal) const;

  // As Batch::add_response() and Batch::change_at() are for a point:
  void add_response(Response response, const Side& side, const Vec3& impulse,
                    std::span<Vec3> changes) const;
  [[nodiscard]] Vec3 change_at(const Side& side, std::span<const Vec3> changes) const;

  /// The side's part of its row's diagonal block of W. `scratch` is nodal.
  [[nodiscard]] Mat3 compliance(Response response, const Side& side, std::span<Vec3> scratch) const;

 private:
  [[nodiscard]] const Body& body_of(const Side& side) const { return bodies_->all()[side.body]; }

  const Bodies* bodies_;
  std::vector<int> row_starts_{0};
  std::vector<Side> sides_;
  std::vector<Term> terms_;
};

}  // namespace cairn
