#pragma once

#include <memory>
#include <span>

#include "body/elements/assembly.hpp"
#include "body/kinematics.hpp"
#include "body/mass_properties.hpp"
#include "core/mat3.hpp"
#include "geometry/surface_topology.hpp"
#include "geometry/touch.hpp"

namespace cairn {

/// A₀⁻¹, the change of velocity that impulses give a body, in the body's own frame. Equal bodies
/// share one. The nodes of the surface are numbered first.
class Compliance {
 public:
  virtual ~Compliance() = default;

  /// velocities = A₀⁻¹ impulses, for one or more bodies stored one after the other.
  virtual void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const = 0;

  /// Says which nodes of one body's surface the step's contacts act on. Between the step's calls
  /// and the next step's, the three functions below are asked about no other nodes.
  virtual void expect_contacts(std::span<const char> /*used*/) const {}

  /// The same as solve() for impulses that are zero off the surface, where the result may be left
  /// unset.
  virtual void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> velocities) const {
    solve(impulses, velocities);
  }

  /// The change of a point's velocity for an impulse at that point.
  [[nodiscard]] virtual Mat3 at(const SurfacePoint& point) const = 0;

  /// Adds the surface's response to an impulse at one of its nodes.
  virtual void add_response(int node, const Vec3& impulse,
                            std::span<Vec3> surface_velocities) const = 0;

 protected:
  /// Σ wᵢ wⱼ block(i, j) over the point's nodes, where block(j, i) is the transpose.
  template <class Block>
  static Mat3 interpolate(const SurfacePoint& point, const Block& block) {
    Mat3 half;
    for (int i = 0; i < point.count; ++i) {
      for (int j = 0; j <= i; ++j) {
        const auto [row, row_weight] = point.term(i);
        const auto [column, column_weight] = point.term(j);
        half += row_weight * column_weight * (i == j ? 0.5 : 1) * block(row, column);
      }
    }
    return half + transposed(half);
  }
};

/// Keeps the inverse itself, so that many small bodies take one matrix product.
[[nodiscard]] std::unique_ptr<Compliance> dense_compliance(const BodyMatrix& matrix,
                                                           const SurfaceTopology& surface);

/// Keeps a sparse factorisation, and those columns of the inverse that are asked for.
/// `surface` must outlive the result.
[[nodiscard]] std::unique_ptr<Compliance> sparse_compliance(const BodyMatrix& matrix,
                                                            const SurfaceTopology& surface);

/// The compliance of the same body if it were rigid. Both arguments must outlive the result.
[[nodiscard]] std::unique_ptr<Compliance> rigid_compliance(const Mesh& mesh,
                                                           const MassProperties& inertia);

}  // namespace cairn
