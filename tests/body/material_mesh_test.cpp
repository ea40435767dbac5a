#include "body/iterated/material_mesh.hpp"

#include <gtest/gtest.h>

#include "mesh/generators.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using Field = std::vector<Vec3>;

constexpr std::array laws{MaterialLaw::elastic, MaterialLaw::neo_hookean, MaterialLaw::plastic};

struct Piece {
  Mesh mesh;
  MaterialMesh elements;
  std::vector<MaterialHistory> history;

  Piece(ElementType type, MaterialLaw law, StrainMeasure measure)
      : mesh(skewed(type)),
        elements(mesh, std::array{Material{1, 1000, 0.47, 0, 0, 1e-3, 30, 50, law}}, measure),
        history(elements.point_starts().back()) {}

  static Mesh skewed(ElementType type) {
    Mesh box = box_mesh({2, 1, 1}, {2, 1, 1}, type);
    for (Vec3& x : box.nodes) x += 0.1 * Vec3{x[1] * x[2], x[0] * x[2], x[1]};
    return box;
  }

  /// A flattening, and some of all else.
  [[nodiscard]] Field squeeze(Random& random, double strain) const {
    Field field;
    for (const Vec3& x : mesh.nodes)
      field.push_back(strain * (Vec3{x[0] / 2, x[1] / 2, -x[2]} + 0.1 * random.vector()));
    return field;
  }

  SolidForces forces(const Field& displacements, const MaterialMesh::Request& request = {}) const {
    SolidForces found;
    EXPECT_TRUE(elements.evaluate({displacements, 5, history}, request, found));
    return found;
  }
};

void expect_derivatives(const Piece& piece, const Field& place, Random& random) {
  constexpr double change = 1e-7;
  std::vector<double> tangent(piece.elements.pattern().columns.size());
  const SolidForces here =
      piece.forces(place, {.tangent = tangent, .weights = {.damping = 0, .stiffness = 1}});
  Field way;
  Field ahead;
  Field behind;
  double power = 0;
  for (std::size_t i = 0; i < place.size(); ++i) {
    way.push_back(random.vector());
    ahead.push_back(place[i] + change * way[i]);
    behind.push_back(place[i] - change * way[i]);
    power += dot(here.nodal[i], way[i]);
  }
  const SolidForces more = piece.forces(ahead);
  const SolidForces less = piece.forces(behind);
  EXPECT_NEAR(power,
              (more.energy + more.plastic_work - less.energy - less.plastic_work) / (2 * change),
              1e-4);
  Field product(way.size());
  piece.elements.pattern().multiply(tangent, way, product);
  for (std::size_t i = 0; i < way.size(); ++i)
    EXPECT_TRUE(is_near(product[i], (more.nodal[i] - less.nodal[i]) / (2 * change), 1e-3));
}

TEST(MaterialMesh, ForcesAndTangentAreTheDerivativesOfTheEnergy) {
  using enum ElementType;
  Random random(1);
  for (const ElementType type : {hex8, hex20, tet4, tet10, wedge6, pyramid5}) {
    for (const MaterialLaw law : laws) {
      for (const StrainMeasure measure : {StrainMeasure::small, StrainMeasure::large}) {
        Piece piece(type, law, measure);
        for (const double strain : {0.01, 0.1, 0.35, 0.2}) {
          const Field place = piece.squeeze(random, strain);
          expect_derivatives(piece, place, random);
          piece.forces(place, {.history = piece.history});
        }
      }
    }
  }
}

TEST(MaterialMesh, ForcesTurnWithTheBodyAtLargeStrain) {
  Random random(2);
  for (const MaterialLaw law : laws) {
    const Piece piece(ElementType::hex8, law, StrainMeasure::large);
    const Mat3 turn = random.rotation();
    const Field place = piece.squeeze(random, 0.3);
    Field turned;
    for (std::size_t i = 0; i < place.size(); ++i)
      turned.push_back(turn * (piece.mesh.nodes[i] + place[i]) - piece.mesh.nodes[i]);
    const SolidForces before = piece.forces(place);
    const SolidForces after = piece.forces(turned);
    for (std::size_t i = 0; i < place.size(); ++i)
      EXPECT_TRUE(is_near(after.nodal[i], turn * before.nodal[i], 1e-8));
  }
}

TEST(MaterialMesh, HexahedronThatGivesUpItsModesKeepsItsStressAndItsEnergy) {
  Random random(3);
  Piece piece(ElementType::hex8, MaterialLaw::plastic, StrainMeasure::large);
  const Field place = piece.squeeze(random, 0.4);
  const Mat3 stress = piece.elements.stresses({place, 5, piece.history}).in_elements[0];
  const double energy = piece.forces(place, {.history = piece.history}).energy;
  ASSERT_GT(piece.elements.plastic_strains(piece.history)[0], 0.3);
  EXPECT_NEAR(piece.forces(place).energy, energy, 1e-9 * energy);
  const Mat3 kept = piece.elements.stresses({place, 5, piece.history}).in_elements[0];
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(is_near(kept[i], stress[i], 1e-8));
}

TEST(MaterialMesh, TellsOfAnElementThatIsInsideOut) {
  Random random(4);
  for (const MaterialLaw law : laws) {
    const Piece piece(ElementType::hex8, law, StrainMeasure::large);
    SolidForces forces;
    EXPECT_FALSE(
        piece.elements.evaluate({piece.squeeze(random, 1.5), 0, piece.history}, {}, forces));
  }
}

}  // namespace
}  // namespace cairn::this_file
