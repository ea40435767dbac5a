#include <array>
#include <deque>
#include <vector>

#include "bound.hpp"
#include "core/rotation.hpp"
#include "draws.hpp"
#include "geometry/shape_contact.hpp"
#include "mesh/generators.hpp"
#include "mesh/topology.hpp"

namespace cairn {
namespace {

constexpr ShapeContact::Scale search_scale{.reach = 1e-3, .flush = 5e-4, .size = 1};
constexpr double listing_distance = 0.1;  // the neighbour lists' skin, for a unit edge

/// A unit cube of `cells`³ hexahedra.
struct MeshedCube {
  MeshedCube(int cells, bool is_rigid, const Vec3& centre, const Mat3& turn)
      : mesh(with_boundary_nodes_first(box_mesh({1, 1, 1}, {cells, cells, cells}))),
        topology(mesh.nodes, boundary_faces(mesh)),
        surface(topology) {
    topology.stays_flat = is_rigid;
    for (Vec3& node : mesh.nodes) node = centre + turn * node;
    surface.move_to(mesh.nodes);
  }

  Mesh mesh;
  SurfaceTopology topology;
  Surface surface;
};

enum class Solid { sphere, ellipsoid, rigid_cube, meshed_cube, plane };

/// Pairs of solids that touch, each in a pose of its own. A cube or a plane has its top at z = 0.
class TouchingPairs {
 public:
  static constexpr int count = 32;

  TouchingPairs(Solid upper, Solid lower, bool mortar) {
    for (Pair& pair : pairs_) {
      pair.second = place(lower, -1);
      pair.first = place(upper, 1);
      std::deque<SurfaceIndex> indices;
      const auto indexed = [&](const PosedShape& posed) {
        const auto* const* surface = std::get_if<const Surface*>(&posed);
        return IndexedShape{posed, surface != nullptr ? &indices.emplace_back(**surface) : nullptr};
      };
      pair.memory.list_near(indexed(pair.first), indexed(pair.second), listing_distance, mortar);
    }
  }

  /// Returns the mean count of a pair's touches. Ellipsoids first move a little, as in a step, or
  /// the last normal would be the answer already.
  double search() {
    nudge_ = -nudge_;
    for (std::size_t i = 0; i < rounds_.size(); i += 2) rounds_[i].centre[0] += nudge_;
    std::size_t found = 0;
    for (Pair& pair : pairs_) {
      contact_.find(pair.first, pair.second, pair.memory, search_scale, contacts_);
      found += contacts_.size();
    }
    return static_cast<double>(found) / count;
  }

 private:
  struct Pair {
    PosedShape first;
    PosedShape second;
    PairMemory memory;
  };

  /// It touches z = 0 from above if `side` is 1, and from below if it is −1.
  PosedShape place(Solid solid, double side) {
    const Vec3 up{0, 0, side};
    if (solid == Solid::plane) return &floor_;
    if (solid == Solid::sphere) return &rounds_.emplace_back(Ellipsoid::sphere(0.5 * up, 0.5));
    if (solid == Solid::ellipsoid) {
      const Mat3 axes{Vec3{0.45, 0, 0}, Vec3{0, 0.25, 0}, Vec3{0, 0, 0.5}};
      Ellipsoid round = Ellipsoid::with_axes({}, rotation_matrix(draws_.vector()) * axes);
      round.centre = round.arm(up);
      return &rounds_.emplace_back(round);
    }
    // Cubes lie face to face, a little shifted and twisted.
    const Vec3 drawn = 0.05 * draws_.vector();
    const bool is_rigid = solid == Solid::rigid_cube;
    return &cubes_
                .emplace_back(is_rigid ? 1 : 2, is_rigid, Vec3{drawn[0], drawn[1], 0.5 * side},
                              rotation_matrix(drawn[2] * up))
                .surface;
  }

  Draws draws_;
  Plane floor_{.normal = {0, 0, 1}};
  std::deque<Ellipsoid> rounds_;
  std::deque<MeshedCube> cubes_;
  std::array<Pair, count> pairs_;
  ShapeContact contact_{0};
  std::vector<ContactPoint> contacts_;
  double nudge_ = 5e-4;
};

/// The bytes that say where a solid is, and the flops to find its point along a known normal.
struct SolidCost {
  double bytes = 0;
  double flops = 0;
};

SolidCost cost_of(Solid solid) {
  switch (solid) {
    case Solid::sphere:
      return {32, 6};
    case Solid::ellipsoid:
      return {72, 27};  // Q n / √(nᵀ Q n), and the centre
    case Solid::rigid_cube:
      return {4 * 24, 21};  // one side's nodes, and a bilinear mean of four
    case Solid::meshed_cube:
      return {9 * 24, 21};
    default:
      return {48, 0};
  }
}

/// The bound is for a search that is told each normal, and only has to find the two points and
/// the gap, and to write a point, the normal and the gap.
void narrow(benchmark::State& state, Solid upper, Solid lower, bool mortar) {
  TouchingPairs pairs(upper, lower, mortar);
  const double contacts = pairs.search();
  const SolidCost first = cost_of(upper);
  const SolidCost second = cost_of(lower);
  time_beside_bound(state,
                    {.items = contacts < 1 ? 0.0 : TouchingPairs::count,
                     .bytes = first.bytes + second.bytes + 56 * contacts,
                     .flops = (first.flops + second.flops + 8) * contacts},
                    [&] { benchmark::DoNotOptimize(pairs.search()); });
  state.counters["touches"] = contacts;
}

BENCHMARK_CAPTURE(narrow, sphere_on_sphere, Solid::sphere, Solid::sphere, false);
BENCHMARK_CAPTURE(narrow, sphere_on_plane, Solid::sphere, Solid::plane, false);
BENCHMARK_CAPTURE(narrow, sphere_on_facets, Solid::sphere, Solid::rigid_cube, false);
BENCHMARK_CAPTURE(narrow, ellipsoid_on_ellipsoid, Solid::ellipsoid, Solid::ellipsoid, false);
BENCHMARK_CAPTURE(narrow, ellipsoid_on_plane, Solid::ellipsoid, Solid::plane, false);
BENCHMARK_CAPTURE(narrow, ellipsoid_on_facets, Solid::ellipsoid, Solid::rigid_cube, false);
BENCHMARK_CAPTURE(narrow, polyhedron_on_polyhedron, Solid::rigid_cube, Solid::rigid_cube, false);
BENCHMARK_CAPTURE(narrow, mesh_on_plane, Solid::meshed_cube, Solid::plane, false);
BENCHMARK_CAPTURE(narrow, node_to_surface, Solid::meshed_cube, Solid::meshed_cube, false);
BENCHMARK_CAPTURE(narrow, mortar, Solid::meshed_cube, Solid::meshed_cube, true);

}  // namespace
}  // namespace cairn
