#include <gtest/gtest.h>

#include "geometry/shape_contact.hpp"
#include "mesh/face_loads.hpp"
#include "mesh/generators.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using enum ElementType;

/// A block of elements, moved by `place`.
struct Block {
  template <class Place>
  Block(const Vec3& size, int elements, ElementType type, const Place& place)
      : mesh(with_boundary_nodes_first(box_mesh(size, {elements, elements, 1}, type))),
        faces(boundary_faces(mesh)),
        topology((std::ranges::transform(mesh.nodes, mesh.nodes.begin(), place), mesh.nodes),
                 faces),
        surface(topology) {
    surface.move_to(mesh.nodes);
  }

  /// ∫ Nᵢ over the faces that look along `normal`.
  [[nodiscard]] std::vector<double> shares(const Vec3& normal) const {
    std::vector<double> sums(mesh.nodes.size());
    for (const ElementFace& face : faces) {
      const auto areas = nodal_areas(mesh.nodes, face);
      for (int k = 0; k < face.node_count(); ++k) {
        if (dot(area_vector(mesh.nodes, face.corners), normal) > 1e-9)
          sums[face.node(k)] += dot(areas[k], normal);
      }
    }
    return sums;
  }

  Mesh mesh;
  std::vector<ElementFace> faces;
  SurfaceTopology topology;
  Surface surface;
};

struct Search {
  Search(const Block& first, const Block& second, double reach) {
    const SurfaceIndex first_index(first.surface);
    const SurfaceIndex second_index(second.surface);
    memory.list_near({&first.surface, &first_index}, {&second.surface, &second_index}, 0.1, true);
    ShapeContact(0).find(&first.surface, &second.surface, memory, {.reach = reach}, contacts);
  }

  PairMemory memory;
  std::vector<ContactPoint> contacts;
};

auto shifted(const Vec3& shift) {
  return [shift](const Vec3& x) { return x + shift; };
}

TEST(Mortar, EvenPressureGivesBothSidesTheirConsistentNodalForces) {
  // The first side is distorted within its plane, and both are turned anyhow.
  const Mat3 turn = Random(1).rotation();
  for (const ElementType upper : {hex8, tet4, hex20, tet10, wedge6}) {
    for (const ElementType lower : {hex8, tet4, hex20, tet10}) {
      const double distortion = upper == hex20 || upper == tet10 ? 0 : 0.6;
      const Block first({1, 1, 1}, 4, upper, [&](Vec3 x) {
        x[0] += distortion * (0.25 - x[0] * x[0]) * x[1];
        return turn * (x + Vec3{0, 0, 1});
      });
      const Block second({1, 1, 1}, 3, lower, [&](const Vec3& x) { return turn * x; });
      const Vec3 up = turn * Vec3{0, 0, 1};
      std::vector<double> first_left = first.shares(-up);
      std::vector<double> second_left = second.shares(up);
      const Search search(first, second, 0.01);
      ASSERT_EQ(search.contacts.size(), 25U);
      for (const ContactPoint& contact : search.contacts) {
        EXPECT_TRUE(is_near(contact.normal, up, 1e-12));
        EXPECT_TRUE(is_near(contact.first.value_of(first.mesh.nodes),
                            contact.second.value_of(second.mesh.nodes), 1e-7));
        for (int k = 0; k < contact.first.count; ++k)
          first_left[contact.first.term(k).node] -= contact.area * contact.first.term(k).weight;
        for (int k = 0; k < contact.second.count; ++k)
          second_left[contact.second.term(k).node] -= contact.area * contact.second.term(k).weight;
      }
      for (const double left : first_left) EXPECT_NEAR(left, 0, 2e-9);
      for (const double left : second_left) EXPECT_NEAR(left, 0, 2e-9);
    }
  }
}

TEST(Mortar, FacesWithCurvedSidesTouchOverTheirWholeArea) {
  // The sides x = ±(0.65 − 0.6 y²) enclose an area of 1.2, and their chords one of 1.15.
  const auto bowed = [](Vec3 x) {
    x[0] *= 1.3 - 1.2 * x[1] * x[1];
    return x + Vec3{0.07, 0.03, 1};
  };
  for (const ElementType type : {hex20, tet10}) {
    const Block curved({1, 1, 1}, 2, type, bowed);
    const Block wide({2, 2, 1}, 5, hex8, shifted({}));
    for (const bool curved_is_first : {true, false}) {
      const Search search(curved_is_first ? curved : wide, curved_is_first ? wide : curved, 0.01);
      double area = 0;
      Vec3 moment;
      for (const ContactPoint& contact : search.contacts) {
        const SurfacePoint& point = curved_is_first ? contact.first : contact.second;
        area += contact.area;
        moment += contact.area * point.value_of(curved.mesh.nodes);
      }
      EXPECT_NEAR(area, 1.2, 1e-7);
      EXPECT_TRUE(is_near(moment / area, {0.07, 0.03, 0.5}, 1e-7));
    }
  }
}

TEST(Mortar, LeastGapOfABentQuadraticFaceDoesNotJumpAsItsLastSliverLeaves) {
  const Block second({1, 3, 1}, 1, hex8, shifted({}));
  const auto min_gap = [&](double sliver) {
    const Block first({1, 1, 1}, 2, hex20, [&](const Vec3& x) {
      return x + Vec3{0.5 - sliver, 0, 1.001 - 1e-3 * x[0] * (x[0] + 1)};
    });
    return std::ranges::min(Search(first, second, 0.01).contacts, {}, &ContactPoint::gap).gap;
  };
  // A linear fit over a face misses the gap at its corner by 1e-3 · 0.5² / 6, which is 4e-5.
  EXPECT_NEAR(min_gap(1e-4), min_gap(-1e-4), 1e-6);
}

TEST(Mortar, MatchingFacesTouchNodeToNode) {
  const Block first({1, 1, 1}, 2, hex8, shifted({0, 0, 1}));
  const Block second({1, 1, 1}, 2, hex8, shifted({}));
  const Search search(first, second, 0.01);
  ASSERT_EQ(search.contacts.size(), 9U);
  for (const ContactPoint& contact : search.contacts)
    EXPECT_EQ(contact.first.count + contact.second.count, 2);
}

TEST(Mortar, OverhangingFacesActOnTheOverlapAndReachItsRim) {
  Random random(2);
  const Block second({1, 3, 1}, 2, hex8, shifted({}));
  for (int trial = 0; trial < 100; ++trial) {
    const double overhang = random.between(0.01, 0.99);
    const Block first({1, 1, 1}, 3, hex8, shifted({overhang, random.between(-0.5, 0.5), 1}));
    double area = 0;
    double farthest = -1;
    for (const ContactPoint& contact : Search(first, second, 0.01).contacts) {
      area += contact.area;
      farthest = std::max(farthest, contact.point[0]);
    }
    EXPECT_NEAR(area, 1 - overhang, 1e-9) << overhang;
    EXPECT_NEAR(farthest, 0.5, 0.005) << overhang;
  }
}

TEST(Mortar, LeastGapStaysRightAsABlockTiltsFromItsFaceOnToItsEdge) {
  const Block second({3, 3, 1}, 2, hex8, shifted({}));
  for (int step = 0; step < 40; ++step) {
    const double angle = 0.003 * step;
    const Block first({1, 1, 1}, 3, hex8, [&](const Vec3& x) {
      return rotation_matrix({0, -angle, 0}) * (x + Vec3{0.5, 0, 0.5}) + Vec3{-0.4, 0.1, 0.501};
    });
    const Search search(first, second, 0.002);
    ASSERT_FALSE(search.contacts.empty()) << angle;
    EXPECT_NEAR(std::ranges::min(search.contacts, {}, &ContactPoint::gap).gap, 0.001, 1e-5)
        << angle;
  }
}

}  // namespace
}  // namespace cairn::this_file
