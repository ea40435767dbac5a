#include <gtest/gtest.h>

#include "body/prototype_library.hpp"
#include "mesh/generators.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

constexpr Material steel{7800, 2e11, 0.3, 1e-4};
constexpr double time_step = 1e-4;

/// A 1 × 2 × 3 box whose inner nodes are moved, so that no element is a brick.
Mesh distorted_box(int elements) {
  Random random(1);
  Mesh mesh = box_mesh({1, 2, 3}, {elements, elements, elements});
  for (Vec3& x : mesh.nodes) {
    const bool inside = std::abs(x[0]) < 0.49 && std::abs(x[1]) < 0.99 && std::abs(x[2]) < 1.49;
    if (inside) x += 0.2 / elements * random.vector();
  }
  return mesh;
}

/// vᵀ matrix v for the field v = gradient · X.
double energy_form(const BodyMatrix& matrix, const Mesh& mesh, const Mat3& gradient) {
  std::vector<Vec3> field;
  for (const Vec3& x : mesh.nodes) field.push_back(gradient * x);
  std::vector<Vec3> product(field.size());
  matrix.multiply(field, product);
  double sum = 0;
  for (std::size_t i = 0; i < field.size(); ++i) sum += dot(field[i], product[i]);
  return sum;
}

TEST(Prototype, OneElementHasTheExactMassAndInertia) {
  const Prototype box(box_mesh({1, 2, 3}, {1, 1, 1}), {.material = steel}, time_step);
  const double mass = 6 * 7800;
  const double about_x = mass * (4 + 9) / 12;
  EXPECT_NEAR(box.inertia().mass / mass, 1, 1e-14);
  EXPECT_NEAR(box.inertia().inverse_inertia[0][0] * about_x, 1, 1e-14);
  EXPECT_NEAR(
      energy_form(box.elements().mass(), box.collision_shape().mesh(), cross_matrix({1, 0, 0})) /
          about_x,
      1, 1e-14);
}

TEST(Prototype, StiffnessGivesTheEnergyOfUniformStrainAndNoneToASpin) {
  const Prototype box(distorted_box(3), {.material = steel}, time_step);
  const auto form = [&](const Mat3& gradient) {
    return energy_form(box.elements().stiffness(), box.collision_shape().mesh(), gradient) /
           (6 * steel.young_modulus);
  };
  EXPECT_NEAR(form({{1, 0, 0}, {0, -0.3, 0}, {0, 0, -0.3}}), 1, 1e-13);  // uniaxial stress: E
  EXPECT_NEAR(form({{0, 1, 0}, {}, {}}), 1 / 2.6, 1e-13);                // shear: E / 2(1 + ν)
  EXPECT_NEAR(form(cross_matrix({1, 2, 3})), 0, 1e-13);
}

TEST(Prototype, StressTurnsWithTheBody) {
  const Prototype box(distorted_box(3), {.material = steel}, time_step);
  const Mat3 rotation = Random(2).rotation();
  const double strain = 1e-4;
  const Mat3 gradient = strain * Mat3{{1, 0, 0}, {0, -0.3, 0}, {0, 0, -0.3}};
  std::vector<Vec3> displacements;
  for (const Vec3& x : box.collision_shape().mesh().nodes) displacements.push_back(gradient * x);
  const Vec3 axis = rotation * Vec3{1, 0, 0};
  for (const Mat3& stress : box.elements().element_stresses(displacements, rotation)) {
    EXPECT_LT(frobenius_norm(1 / (steel.young_modulus * strain) * stress - outer(axis, axis)),
              1e-8);
  }
}

class EachSize : public testing::TestWithParam<int> {};

TEST_P(EachSize, ComplianceInvertsTheStepMatrixForABatch) {
  const Prototype box(distorted_box(GetParam()), {.material = steel}, time_step);
  Random random(3);
  std::vector<Vec3> velocities(19 * box.node_count());  // two full groups and a rest
  for (Vec3& velocity : velocities) velocity = random.vector();
  std::vector<Vec3> impulses(velocities.size());
  const double weight = steel.damping * time_step / 2 + time_step * time_step / 4;
  BodyMatrix(box.collision_shape().mesh(), steel, 1, weight).multiply(velocities, impulses);
  std::vector<Vec3> solved(velocities.size());
  box.elements().compliance().solve(impulses, solved);
  for (std::size_t i = 0; i < solved.size(); ++i) {
    ASSERT_TRUE(is_near(solved[i], velocities[i], 1e-10));
  }
}

TEST_P(EachSize, LocalOperationsAgreeWithASolve) {
  const Prototype box(distorted_box(GetParam()), {.material = steel}, time_step);
  const SurfacePoint point{{0.1, 0.2, 0.3, 0.4}, box.collision_shape().surface().faces[5].nodes, 4};
  const Vec3 impulse{1e4, -2e4, 3e4};
  for (const Response response : {Response::elastic, Response::rigid}) {
    const Compliance& compliance = box.elements().compliance(response);
    compliance.expect_contacts(std::vector<char>(box.contact_node_count(), 1));
    std::vector<Vec3> impulses(box.node_count());
    std::vector<Vec3> added(box.contact_node_count());
    for (int k = 0; k < 4; ++k) {
      impulses[point.nodes[k]] = point.weights[k] * impulse;
      compliance.add_response(point.nodes[k], point.weights[k] * impulse, added);
    }
    std::vector<Vec3> solved(box.node_count());
    compliance.solve_on_surface(impulses, solved);
    EXPECT_TRUE(is_near(compliance.at(point) * impulse, point.value_of(solved), 1e-10));
    for (std::size_t i = 0; i < added.size(); ++i) ASSERT_TRUE(is_near(added[i], solved[i], 1e-10));
  }
}

// The first keeps a dense inverse, and the second a sparse factorisation.
INSTANTIATE_TEST_SUITE_P(Prototype, EachSize, testing::Values(2, 6));

TEST(PrototypeLibrary, OnlyShiftedCopiesOfOneMaterialShareAPrototype) {
  PrototypeLibrary library(time_step);
  Mesh mesh = distorted_box(2);
  const int first = library.index_of(mesh, {.material = steel});
  for (Vec3& x : mesh.nodes) x += {0.1, 20, 300};
  EXPECT_EQ(library.index_of(mesh, {.material = steel}), first);
  EXPECT_NE(library.index_of(mesh, {.material = {7800, 2e11, 0.3, 0}}), first);
  mesh.nodes[13][0] += 1e-6;
  EXPECT_NE(library.index_of(mesh, {.material = steel}), first);
}

}  // namespace
}  // namespace cairn::this_file
