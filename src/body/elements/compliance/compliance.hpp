#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "body/elements/assembly.hpp"
#include "body/elements/compliance/float_columns.hpp"
#include "body/elements/factors/cholesky.hpp"
#include "body/kinematics.hpp"
#include "body/mass_properties.hpp"
#include "core/mat3.hpp"
#include "geometry/contact_point.hpp"
#include "geometry/shapes/surface_topology.hpp"

namespace cairn {

/// Up to here the inverse takes under 10 MB, and a product with it beats a sparse solve.
inline constexpr int max_dense_nodes = 256;

/// A mesh with as many nodes on its surface may gain by a ContactCompliance.
inline constexpr int min_nodes_to_condense = 64;

/// A₀⁻¹, the change of velocity that impulses give a body, in the body's own frame. Equal bodies
/// share one. The nodes of the surface are numbered first. Only one thread may use a sparse one at
/// a time.
class Compliance {
 public:
  virtual ~Compliance() = default;

  /// velocities = A₀⁻¹ impulses, for one or more bodies stored one after the other.
  virtual void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const = 0;

  /// Says which nodes of one body's surface the step's contacts act on. Between the step's calls
  /// and the next step's, solve_on_surface(), at() and add_response() are asked about no other
  /// nodes.
  virtual void expect_contacts(std::span<const char> /*used*/) const {}

  /// Does the work for the expected contacts now, which otherwise falls on the first question.
  virtual void prepare() const {}

  /// The same as solve() for impulses that are zero but at the nodes in contact. Elsewhere the
  /// result may be left unset.
  virtual void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> velocities) const {
    solve(impulses, velocities);
  }

  /// The change of a point's velocity for an impulse at that point.
  [[nodiscard]] virtual Mat3 at(const SurfacePoint& point) const = 0;

  /// The same along the rows of `frame`, which are in space, if `rotation` has turned the body.
  [[nodiscard]] virtual Mat3 along(const SurfacePoint& point, const Mat3& frame,
                                   const Mat3& rotation) const {
    return congruence(frame * rotation, at(point));
  }

  /// Adds the response of the nodes in contact to an impulse at one of them.
  virtual void add_response(int node, const Vec3& impulse,
                            std::span<Vec3> surface_velocities) const = 0;

  /// The nodes between which it has the blocks at hand, and which solve_on_surface() works through.
  /// It is zero, or they include those in contact.
  [[nodiscard]] virtual int nodes_at_hand() const { return 0; }
  /// Writes the blocks between some of those as a dense matrix.
  virtual void copy_blocks(std::span<const int> /*nodes*/, std::span<double> /*matrix*/) const {}

  /// The part between the nodes of the surface, if it keeps that whole.
  [[nodiscard]] virtual const FloatColumns* surface_columns() const { return nullptr; }

  /// Where the last bits of its answers depend on the order in which nodes came into contact, a
  /// record of that. A new compliance that replays it gives the same bits from the next step on.
  [[nodiscard]] virtual std::vector<int> history() const { return {}; }
  virtual void replay(std::span<const int> /*history*/) const {}

 protected:
  /// For a symmetric matrix, Σ wᵢ wⱼ block(i, j) over the point's nodes is a half plus its
  /// transpose. This calls add(i, j, weight) for each term of that half.
  template <class Add>
  static void for_each_lower_block(const SurfacePoint& point, const Add& add) {
    for (int i = 0; i < point.count; ++i) {
      const auto [row, row_weight] = point.term(i);
      add(row, row, row_weight * row_weight / 2);
      for (int j = 0; j < i; ++j) add(row, point.term(j).node, row_weight * point.term(j).weight);
    }
  }

  template <class Block>
  static void copy_each_block(std::span<const int> nodes, std::span<double> matrix,
                              const Block& block) {
    const std::size_t size = 3 * nodes.size();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (std::size_t j = 0; j < nodes.size(); ++j) {
        const Mat3 own = block(nodes[i], nodes[j]);
        for (int a = 0; a < 3; ++a)
          std::ranges::copy(own[a].components, &matrix[(3 * i + a) * size + 3 * j]);
      }
    }
  }

  /// The whole sum of for_each_lower_block().
  template <class Block>
  static Mat3 interpolate(const SurfacePoint& point, const Block& block) {
    Mat3 half;
    for_each_lower_block(
        point, [&](int row, int column, double weight) { half += weight * block(row, column); });
    return half + transposed(half);
  }
};

/// The inverse of `matrix` on the unknowns that are free, and zero in the rows and columns of those
/// that are held. `held` is empty or flags each unknown, and `nodes` are the mesh's. `surface` must
/// outlive the result. Throws a RunError if the matrix is not positive definite.
[[nodiscard]] std::unique_ptr<Compliance> make_compliance(const BodyMatrix& matrix,
                                                          const SurfaceTopology& surface,
                                                          std::span<const char> held,
                                                          std::span<const Vec3> nodes);

/// Keeps the inverse itself, so that many small bodies take one matrix product.
[[nodiscard]] std::unique_ptr<Compliance> dense_compliance(const Cholesky& factors, int nodes,
                                                           const SurfaceTopology& surface);

/// Keeps the factors, and the inverse between the nodes in contact. That takes 36 n² bytes for n
/// nodes, up to n = `max_condensed`. `surface` must outlive the result.
[[nodiscard]] std::unique_ptr<Compliance> sparse_compliance(std::shared_ptr<const Cholesky> factors,
                                                            int nodes,
                                                            const SurfaceTopology& surface,
                                                            int max_condensed = 5000);

/// The compliance of the same body if it were rigid. Both arguments must outlive the result.
[[nodiscard]] std::unique_ptr<Compliance> rigid_compliance(const Mesh& mesh,
                                                           const MassProperties& inertia);

}  // namespace cairn
