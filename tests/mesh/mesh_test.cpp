#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "mesh/defects.hpp"
#include "mesh/element_map.hpp"
#include "mesh/face_loads.hpp"
#include "mesh/generators.hpp"
#include "mesh/point_location.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using enum ElementType;

Mesh unit_cube(ElementType type = hex8) { return box_mesh({1, 1, 1}, {1, 1, 1}, type); }

std::string fault_of(const Mesh& mesh) {
  return first_defect(mesh).value_or(ElementDefect{}).fault;
}

class EachType : public testing::TestWithParam<ElementType> {};
INSTANTIATE_TEST_SUITE_P(Mesh, EachType,
                         testing::Values(hex8, hex20, tet4, tet10, wedge6, pyramid5));

TEST_P(EachType, APointIsFoundInItsElementAndOneOutsideComesToTheSurface) {
  Mesh mesh = box_mesh({1, 1, 1}, {3, 2, 2}, GetParam());
  for (Vec3& node : mesh.nodes) node[0] *= 1 + node[1] / 2;  // a wedge of a box
  for (const Vec3& point : {Vec3{0.11, -0.32, 0.07}, Vec3{0, 0.25, 0.25}, Vec3{0.625, 0.5, -0.5}}) {
    const MeshPoint found = locate_point(mesh, point);
    EXPECT_TRUE(is_near(found.value_of(mesh, mesh.nodes), point, 1e-8));
  }
  // A pyramid's sides slant, so the point also moves sideways, by about as much.
  const Vec3 above = locate_point(mesh, {0.1, 0.1, 0.501}).value_of(mesh, mesh.nodes);
  EXPECT_LE(above[2], 0.5 + 1e-12);
  EXPECT_TRUE(is_near(above, {0.1, 0.1, 0.5}, 0.003));
}

TEST_P(EachType, RepeatedElementIsADefect) {
  const Mesh sound = box_mesh({1, 1, 1}, {3, 3, 3}, GetParam());
  EXPECT_EQ(fault_of(sound), "");
  for (const Element& element : sound.elements) {
    Mesh mesh = sound;
    mesh.elements.push_back(element);
    const ElementDefect defect = first_defect(mesh).value_or(ElementDefect{});
    ASSERT_EQ(defect.element, sound.elements.size());
    ASSERT_TRUE(defect.fault.starts_with("overlaps")) << defect.fault;
  }
}

TEST(Mesh, Hex20InVtksOrderIsToldFromAnInvertedOne) {
  Mesh mesh = unit_cube(hex20);
  Element& element = mesh.elements.front();
  std::swap_ranges(element.begin() + 12, element.begin() + 16, element.begin() + 16);
  EXPECT_EQ(fault_of(mesh), "has its middle nodes in VTK's order, not in Exodus's");

  Mesh mirrored = unit_cube(hex20);
  for (Vec3& node : mirrored.nodes) node[0] = -node[0];
  EXPECT_TRUE(fault_of(mirrored).starts_with("is inverted"));
}

TEST_P(EachType, ShapeFunctionsInterpolateAndHaveTheirGradients) {
  const ElementType type = GetParam();
  const Vec3 point{0.1, 0.2, 0.3};
  const Vec3 step = 1e-6 * Vec3{1, -2, 3};
  for (int i = 0; i < node_count(type); ++i) {
    const auto value = [&](const Vec3& at) { return shape_functions(type, at).values[i]; };
    for (int j = 0; j < node_count(type); ++j) EXPECT_EQ(value(natural_node(type, j)), i == j);
    EXPECT_NEAR(value(point + step) - value(point - step),
                2 * dot(shape_functions(type, point).gradients[i], step), 1e-14);
  }
}

TEST_P(EachType, FrustumHasItsVolume) {
  Mesh frustum = unit_cube(GetParam());
  for (Vec3& x : frustum.nodes) x = {x[0] * (0.75 - x[2] / 2), x[1] * (0.75 - x[2] / 2), x[2]};
  double volume = 0;
  for (const Element& element : frustum.elements) volume += element_volume(frustum, element);
  EXPECT_NEAR(volume, (1 + 0.5 + 0.25) / 3, 1e-15);  // h (a² + ab + b²) / 3
}

TEST_P(EachType, GradientsOfADistortedElementReproduceALinearField) {
  Random random(1);
  Mesh mesh = unit_cube(GetParam());
  for (Vec3& x : mesh.nodes) x += 0.15 * random.vector();
  const Element& element = mesh.elements[0];
  const auto gradients = ElementMap(mesh, element).mean_gradients();
  const Vec3 slope{1, -2, 3};
  Vec3 gradient;
  for (int i = 0; i < element.size(); ++i) {
    gradient += dot(slope, mesh.nodes[element[i]]) * gradients[i];
  }
  EXPECT_TRUE(is_near(gradient, slope, 1e-13));
}

TEST_P(EachType, MirroredFoldedAndFlatElementsAreInverted) {
  const Mesh cube = unit_cube(GetParam());
  EXPECT_EQ(fault_of(cube), "");
  Mesh mirrored = cube;
  for (Vec3& x : mirrored.nodes) x[2] = -x[2];
  Mesh folded = cube;
  std::swap(folded.elements[0][0], folded.elements[0][1]);
  Mesh flat = cube;
  for (Vec3& x : flat.nodes) x[2] = 0;
  for (const Mesh& mesh : {mirrored, folded, flat}) {
    EXPECT_TRUE(fault_of(mesh).starts_with("is inverted"));
  }
}

TEST_P(EachType, SideSetsOfABoxCoverItsBoundaryAfterRenumbering) {
  const Vec3 size{1, 2, 3};
  const Mesh mesh = with_boundary_nodes_first(box_mesh(size, {2, 3, 2}, GetParam()));
  ASSERT_EQ(mesh.side_sets.size(), 6U);
  std::size_t sides = 0;
  for (int set = 0; set < 6; ++set) {
    Vec3 normal;
    normal[set / 2] = set % 2 == 0 ? -1 : 1;
    Vec3 area;
    Vec3 moment;
    for (const auto [element, side] : mesh.side_sets[set].sides) {
      const ElementFace face = face_of(mesh.elements[element], side);
      const auto areas = nodal_areas(mesh.nodes, face);
      const auto shares = nodal_shares(mesh.nodes, face);
      for (int i = 0; i < face.node_count(); ++i) {
        area += areas[i];
        moment += shares[i] * mesh.nodes[face.node(i)];
        EXPECT_EQ(std::ranges::count(mesh.node_sets[set].nodes, face.node(i)), 1);
      }
      ++sides;
    }
    EXPECT_TRUE(is_near(area, 6 / size[set / 2] * normal, 1e-13));
    EXPECT_TRUE(is_near(moment, 3 * normal, 1e-13));  // the area times the centroid
  }
  EXPECT_EQ(boundary_faces(mesh).size(), sides);  // so the faces inside conform
}

TEST(FaceLoads, CornersOfQuadraticFacesTakeTheirKnownShares) {
  const auto shares = [](ElementType type) {
    const Mesh cube = unit_cube(type);
    return nodal_shares(cube.nodes, boundary_faces(cube).front());
  };
  EXPECT_NEAR(shares(hex20)[3], -1.0 / 12, 1e-15);
  EXPECT_NEAR(shares(hex20)[4], 1.0 / 3, 1e-15);
  EXPECT_NEAR(shares(tet10)[2], 0, 1e-15);
  EXPECT_NEAR(shares(tet10)[3], 1.0 / 6, 1e-15);  // a third of half the square
}

TEST(Defects, NeighboursMustShareTheMiddleNodesOfAFace) {
  Mesh mesh = box_mesh({2, 1, 1}, {2, 1, 1}, hex20);
  int& middle = mesh.elements[1][11];  // on the shared face
  mesh.nodes.push_back(mesh.nodes[middle]);
  middle = static_cast<int>(mesh.nodes.size()) - 1;
  EXPECT_TRUE(fault_of(mesh).starts_with("shares the corners"));
  mesh.elements[0].type = hex8;
  EXPECT_TRUE(fault_of(mesh).starts_with("has a quadratic face"));
  mesh.elements[0].block = 1;
  EXPECT_TRUE(fault_of(mesh).starts_with("is in a block"));
}

TEST(Defects, SetsMustListWhatTheMeshHas) {
  Mesh mesh = unit_cube(tet4);
  EXPECT_EQ(first_broken_set(mesh), nullptr);
  mesh.node_sets[1].nodes.push_back(8);
  EXPECT_EQ(first_broken_set(mesh), &mesh.node_sets[1].label);
  mesh.side_sets[2].sides.push_back({0, 4});
  EXPECT_EQ(first_broken_set(mesh), &mesh.side_sets[2].label);
}

TEST(Labels, AreFoundByNameInAnyCaseAndThenById) {
  Mesh mesh = unit_cube();
  mesh.blocks = {{7, ""}, {8, "Steel"}, {9, "8"}, {10, "steel"}};
  EXPECT_EQ(find_side_set(mesh, "YMax"), &mesh.side_sets[3]);
  EXPECT_EQ(find_node_set(mesh, "5"), &mesh.node_sets[4]);
  EXPECT_EQ(find_node_set(mesh, "5x"), nullptr);
  EXPECT_EQ(find_block(mesh, "7"), 0);
  EXPECT_EQ(find_block(mesh, "STEEL"), 1);
  EXPECT_EQ(find_block(mesh, "8"), 2);
  EXPECT_EQ(find_block(mesh, "steel"), 3);
  EXPECT_EQ(find_block(mesh, ""), std::nullopt);
}

TEST(Topology, PiecesKeepTheirBlocksAndTheirPartsOfTheSets) {
  Mesh mesh = cube_stack_mesh({2, 1, 1}, 1, 1, 0.5);
  mesh.nodes.emplace_back();  // unused
  mesh.blocks = {{1, "left"}, {2, "right"}};
  mesh.elements[1].block = 1;
  mesh.side_sets = {{{3, "top"}, {{1, 5}}}};
  mesh.node_sets = {{{4, "pins"}, {0, 10, 16}}};
  const auto pieces = connected_pieces(mesh);
  ASSERT_EQ(pieces.size(), 2U);
  const Mesh& right = pieces[1];
  EXPECT_EQ(right.blocks[right.elements[0].block].name, "right");
  EXPECT_EQ(right.blocks.size(), 1U);
  EXPECT_TRUE(pieces[0].side_sets.empty());
  EXPECT_EQ(right.side_sets[0].sides, (std::vector<Side>{{0, 5}}));
  ASSERT_EQ(right.node_sets[0].nodes.size(), 1U);
  EXPECT_EQ(right.nodes[right.node_sets[0].nodes[0]], Vec3(1.5, 1, 0));
}

TEST(Topology, TouchingCubesAreSeparatePieces) {
  const auto pieces = connected_pieces(cube_stack_mesh({2, 1, 3}, 0.1, 2, 0));
  ASSERT_EQ(pieces.size(), 6U);
  EXPECT_EQ(pieces[3].nodes.size(), 27U);
  EXPECT_EQ(pieces[3].elements.size(), 8U);
  EXPECT_TRUE(is_near(pieces[3].nodes[0], {0.1, 0, 0.1}, 1e-15));
}

TEST(Topology, BoundaryFacesLookOutwardAndUseTheFirstNodes) {
  const Mesh mesh = with_boundary_nodes_first(box_mesh({1, 2, 3}, {2, 3, 4}));
  const auto faces = boundary_faces(mesh);
  EXPECT_EQ(faces.size(), 2U * (2 * 3 + 3 * 4 + 4 * 2));
  for (const ElementFace& face : faces) {
    const auto& [a, b, c, d] = face.corners;
    const auto& x = mesh.nodes;
    EXPECT_GT(dot(cross(x[c] - x[a], x[d] - x[b]), x[a]), 0);
    EXPECT_LT(std::max({a, b, c, d}), 3 * 4 * 5 - 1 * 2 * 3);
  }
}

}  // namespace
}  // namespace cairn::this_file
