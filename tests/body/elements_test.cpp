#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "body/elements/element_model.hpp"
#include "body/elements/factors/cholesky.hpp"
#include "body/elements/lagrangian_elements.hpp"
#include "mesh/defects.hpp"
#include "mesh/face_loads.hpp"
#include "mesh/generators.hpp"
#include "mesh/topology.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

using enum ElementType;
using Field = std::vector<Vec3>;

/// λ = 600 and G = 400.
constexpr std::array<Material, 1> plastic{{{2, 1040, 0.3, 0.01}}};
constexpr std::array<Material, 2> two_materials{{{2, 1000, 0, 0.01}, {5, 3000, 0, 0.04}}};

/// With so much K in it, A is K times this to round-off.
constexpr double static_weight = 1e20;

Mat3 hooke(const Mat3& strain) {
  return Mat3::diagonal(600 * trace(strain)) + 800 * symmetric_part(strain);
}

/// No test here asks about contact, so any surface serves.
const SurfaceTopology& any_surface() {
  static const Mesh cube = box_mesh({1, 1, 1}, {1, 1, 1});
  static const SurfaceTopology surface(cube.nodes, boundary_faces(cube));
  return surface;
}

struct Sample {
  Mesh mesh;
  MassProperties inertia;
  ElementModel linear;
  LagrangianElements lagrangian;

  explicit Sample(Mesh shape, std::span<const Material> materials = plastic,
                  StepWeights weights = {}, std::span<const char> held = {})
      : mesh(std::move(shape)),
        inertia(mass_properties(mesh, materials)),
        linear(mesh, inertia, materials, weights,
               [&](const BodyMatrix& matrix) {
                 return make_compliance(matrix, any_surface(), held, mesh.nodes);
               }),
        lagrangian(mesh, materials) {}

  template <class Function>
  Field field(const Function& of_position) const {
    Field values(mesh.nodes.size());
    std::ranges::transform(mesh.nodes, values.begin(), of_position);
    return values;
  }
  Field affine(const Mat3& gradient) const {
    return field([&](const Vec3& x) { return gradient * x; });
  }
  Field noise(unsigned seed, double size) const {
    Random random(seed);
    return field([&](const Vec3&) { return size * random.vector(); });
  }
  Field force(const Field& displacements, const Field& rates) const {
    Field forces(rates.size());
    lagrangian.evaluate(displacements, rates, {}, forces, {});
    return forces;
  }
  BodyMatrix step_matrix(const Field& displacements, StepWeights weights,
                         GeometricStiffness geometric = GeometricStiffness::included) const {
    Field forces(displacements.size());
    return linear.stiffness().with_values([&](std::span<double> values) {
      lagrangian.evaluate(displacements, affine({}), weights, forces, values, geometric);
    });
  }
  /// For a weight of `static_weight`.
  Field equilibrium(const Field& forces) const {
    Field displacements(forces.size());
    linear.compliance().solve(forces, displacements);
    for (Vec3& displacement : displacements) displacement = static_weight * displacement;
    return displacements;
  }
};

Field operator*(const BodyMatrix& matrix, const Field& field) {
  Field product(field.size());
  matrix.multiply(field, product);
  return product;
}

/// a + s b
Field plus(Field a, double s, const Field& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += s * b[i];
  return a;
}

double inner(const Field& a, const Field& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

double length(const Field& a) { return std::sqrt(inner(a, a)); }
double relative_error(const Field& found, const Field& expected) {
  return length(plus(found, -1, expected)) / length(expected);
}

void expect_all(const std::vector<Mat3>& stresses, const Mat3& expected) {
  for (const Mat3& stress : stresses) {
    ASSERT_LT(frobenius_norm(stress - expected), 1e-11 * frobenius_norm(expected));
  }
}

/// A box of 2 × 2 × 2 cells: a column of wedges, hexahedra, and pyramids that meet tetrahedra.
Mesh mixed_box(const Vec3& size) {
  Mesh mesh = box_mesh(size, {2, 2, 2}, pyramid5);
  const auto pyramids = std::exchange(mesh.elements, {});
  const auto bricks = box_mesh(size, {2, 2, 2}).elements;
  const auto wedges = box_mesh(size, {2, 2, 2}, wedge6).elements;
  mesh.nodes.resize(28);  // keeps the first cell's centre
  mesh.elements = {bricks[1], bricks[2], bricks[4],  bricks[5], bricks[6],
                   wedges[6], wedges[7], wedges[14], wedges[15]};
  mesh.elements.insert(mesh.elements.end(), pyramids.begin() + 1, pyramids.begin() + 6);
  for (const int first : {1, 2}) {
    Element half = pyramids[0];  // its base is on the boundary
    half.type = tet4;
    half.nodes = {half[0], half[first], half[first + 1], half[4]};
    mesh.elements.push_back(half);
  }
  return mesh;
}

/// A 1 × 2 × 3 box whose inner nodes are moved, which also curves quadratic elements.
Mesh distorted_box(std::optional<ElementType> type) {
  Mesh mesh = type ? box_mesh({1, 2, 3}, {2, 2, 2}, *type) : mixed_box({1, 2, 3});
  const double reach = type && is_quadratic(*type) ? 0.03 : 0.1;
  Random random(1);
  for (Vec3& x : mesh.nodes) {
    const bool inside = std::abs(x[0]) < 0.49 && std::abs(x[1]) < 0.99 && std::abs(x[2]) < 1.49;
    if (inside) x += reach * random.vector();
  }
  EXPECT_FALSE(first_defect(mesh));
  return mesh;
}

/// The forces of the traction `stress` · n on the whole boundary.
Field boundary_forces(const Mesh& mesh, const Mat3& stress) {
  Field forces(mesh.nodes.size());
  for (const ElementFace& face : boundary_faces(mesh)) {
    const auto areas = nodal_areas(mesh.nodes, face);
    for (int i = 0; i < face.node_count(); ++i) forces[face.node(i)] += stress * areas[i];
  }
  return forces;
}

/// The end xmax takes this force as a uniform traction. Its area must be 1.
Field end_forces(const Mesh& mesh, const Vec3& force) {
  Field forces(mesh.nodes.size());
  for (const auto [element, side] : find_side_set(mesh, "xmax")->sides) {
    const ElementFace face = face_of(mesh.elements[element], side);
    const auto shares = nodal_shares(mesh.nodes, face);
    for (int i = 0; i < face.node_count(); ++i) forces[face.node(i)] += shares[i] * force;
  }
  return forces;
}

std::vector<char> clamped_end(const Mesh& mesh) {
  std::vector<char> held(3 * mesh.nodes.size());
  for (const int node : find_node_set(mesh, "xmin")->nodes) std::fill_n(&held[3 * node], 3, 1);
  return held;
}

/// The blocks are x < 0 and x > 0.
Mesh halved(Mesh mesh) {
  for (Element& element : mesh.elements) {
    double sum = 0;
    for (const int node : element) sum += mesh.nodes[node][0];
    element.block = sum > 0 ? 1 : 0;
  }
  return mesh;
}

/// No type stands for the mixed mesh.
class EachMesh : public testing::TestWithParam<std::optional<ElementType>> {};
INSTANTIATE_TEST_SUITE_P(Elements, EachMesh,
                         testing::Values(hex8, hex20, tet4, tet10, wedge6, pyramid5, std::nullopt));

TEST_P(EachMesh, PassesThePatchTest) {
  const Sample box(distorted_box(GetParam()));
  const Mat3 gradient{{1, 2, -3}, {0.5, -2, 1}, {4, 1, 3}};
  const Field d = box.affine(gradient);
  EXPECT_LT(relative_error(box.linear.stiffness() * d, boundary_forces(box.mesh, hooke(gradient))),
            1e-12);
  const Mat3 rotation = Random(2).rotation();
  const Mat3 turned = rotation * hooke(gradient) * transposed(rotation);
  expect_all(box.linear.element_stresses(d, rotation), turned);
  expect_all(box.linear.nodal_stresses(d, rotation), turned);
}

TEST_P(EachMesh, PassesThePatchTestAtLargeStrain) {
  const Sample box(distorted_box(GetParam()));
  const Mat3 f = Random(2).rotation() * Mat3{{1.3, 0.2, 0}, {0, 0.9, 0.1}, {0, 0, 1.1}};
  const Mat3 green = 0.5 * (transposed(f) * f - Mat3::identity());
  const Field d = box.affine(f - Mat3::identity());
  EXPECT_LT(
      relative_error(box.force(d, box.affine({})), boundary_forces(box.mesh, f * hooke(green))),
      1e-12);
  EXPECT_NEAR(box.lagrangian.strain_energy(d) / (6 * contraction(hooke(green), green)), 0.5, 1e-12);
  const Mat3 cauchy = 1 / determinant(f) * (f * hooke(green) * transposed(f));
  expect_all(box.lagrangian.element_stresses(d), cauchy);
  expect_all(box.lagrangian.nodal_stresses(d), cauchy);
}

TEST_P(EachMesh, HasTheExactMassAndInertia) {
  const Sample box(distorted_box(GetParam()));
  const double mass = 6 * plastic[0].density;
  const Mat3 second_moment = mass / 12 * Mat3::diagonal({1, 4, 9});
  EXPECT_NEAR(box.inertia.mass, mass, 1e-12);
  EXPECT_LT(frobenius_norm(box.inertia.second_moment - second_moment), 1e-12);
  const Field motion = box.field([](const Vec3& x) { return Vec3{2, 0, 0} + cross({1, 0, 0}, x); });
  EXPECT_NEAR(inner(motion, box.linear.mass() * motion), 4 * mass + mass * (4 + 9) / 12, 1e-12);
}

TEST_P(EachMesh, TangentAndForceAreDerivatives) {
  const Sample box(halved(distorted_box(GetParam())), std::array{plastic[0], two_materials[1]});
  const Field d = plus(box.affine(Random(2).rotation() - Mat3::identity()), 1, box.noise(3, 0.05));
  const Field v = box.noise(4, 1);
  const Field rest = box.affine({});
  const Field inertia = box.linear.mass() * v;

  // The error of a central difference is of the order of step² + round-off / step.
  const double step = 1e-6;
  const Field ahead = plus(d, step, v);
  const Field behind = plus(d, -step, v);
  const Field change = plus(box.force(ahead, rest), -1, box.force(behind, rest));
  EXPECT_LT(relative_error(box.step_matrix(d, {0, 2}) * v, plus(inertia, 1 / step, change)), 1e-8);
  const double work = box.lagrangian.strain_energy(ahead) - box.lagrangian.strain_energy(behind);
  EXPECT_NEAR(work / (2 * step * inner(box.force(d, rest), v)), 1, 1e-6);

  const Field damping = plus(box.force(d, v), -1, box.force(d, rest));
  EXPECT_LT(relative_error(box.step_matrix(d, {3, 0}) * v, plus(inertia, 3, damping)), 1e-12);
}

TEST_P(EachMesh, RigidMotionGivesNoForceAndNoDamping) {
  const Sample box(distorted_box(GetParam()));
  const Mat3 rotation = Random(2).rotation();
  const Mat3 spin = cross_matrix({1, 2, 3});
  EXPECT_LT(length(box.force(box.affine(rotation - Mat3::identity()), box.affine(spin * rotation))),
            1e-10);

  // Nor does the spin of a strained body, which only the geometric stiffness resists.
  const Field d = box.noise(3, 0.05);
  Field rates = plus(box.mesh.nodes, 1, d);
  for (Vec3& rate : rates) rate = spin * rate;
  EXPECT_LT(relative_error(box.force(d, rates), box.force(d, box.affine({}))), 1e-12);
  EXPECT_LT(relative_error(box.step_matrix(d, {1, 1}, GeometricStiffness::left_out) * rates,
                           box.linear.mass() * rates),
            1e-9);
}

TEST_P(EachMesh, FormulationsAgreeAtSmallStrain) {
  for (const auto materials : {std::span<const Material>(plastic), {two_materials}}) {
    const StepWeights weights{0.05, 0.0025};
    const Sample box(halved(distorted_box(GetParam())), materials, weights);
    const Field d = box.noise(3, 1e-10);
    const Field rates = box.noise(4, 1e-8);
    Field forces(d.size());
    box.linear.internal_force(d, rates, forces);
    EXPECT_LT(relative_error(box.force(d, rates), forces), 1e-8);  // of the order of the strain
    EXPECT_LT(relative_error(box.step_matrix(d, weights) * rates, box.linear.step_matrix() * rates),
              1e-8);
  }
}

/// By symmetric elimination, with the largest diagonal entry as the pivot.
int zero_modes(const BodyMatrix& matrix) {
  const int size = matrix.size();
  std::vector<double> a(matrix.values().begin(), matrix.values().end());  // one element's is full
  const double round_off = 1e-10 * std::ranges::max(a);
  for (int rank = 0; rank < size; ++rank) {
    int pivot = 0;
    for (int i = 0; i < size; ++i) pivot = a[i * size + i] > a[pivot * size + pivot] ? i : pivot;
    const std::vector<double> row(a.begin() + pivot * size, a.begin() + (pivot + 1) * size);
    if (row[pivot] < round_off) return size - rank;
    for (int k = 0; k < size * size; ++k) a[k] -= row[k / size] * row[k % size] / row[pivot];
  }
  return 0;
}

class EachElement : public testing::TestWithParam<ElementType> {};
INSTANTIATE_TEST_SUITE_P(Elements, EachElement,
                         testing::Values(hex8, hex20, tet4, tet10, wedge6, pyramid5));

TEST_P(EachElement, HasSixModesWithoutEnergy) {
  for (const Mesh& mesh : {box_mesh({1, 1, 1}, {1, 1, 1}, GetParam()), distorted_box(GetParam())}) {
    const Mesh one = connected_pieces({mesh.nodes, {mesh.elements[0]}}).front();
    EXPECT_EQ(zero_modes(BodyMatrix(one, plastic[0], 0, 1)), 6);
  }
}

TEST_P(EachElement, TwoMaterialsInSeriesAddTheirCompliances) {
  const Mesh mesh = halved(box_mesh({4, 1, 1}, {4, 1, 1}, GetParam()));
  const Sample bar(mesh, two_materials, {0, static_weight}, clamped_end(mesh));
  const Field d = bar.equilibrium(end_forces(mesh, {1, 0, 0}));
  for (const int node : mesh.node_sets[0].nodes) EXPECT_EQ(d[node], Vec3());
  for (const int node : mesh.node_sets[1].nodes) {
    EXPECT_TRUE(is_near(d[node], {2.0 / 1000 + 2.0 / 3000, 0, 0}, 1e-13));  // Σ L / E A
  }
  expect_all(bar.linear.nodal_stresses(d, Mat3::identity()), Mat3::diagonal({1, 0, 0}));
  EXPECT_NEAR(bar.inertia.mass, 2 * 2 + 2 * 5, 1e-12);
  EXPECT_NEAR(bar.inertia.centre[0], (10.0 - 4) / 14, 1e-14);
}

/// A cantilever of unit section, so slender that shear adds 0.2% to its deflection.
class EachBeam : public testing::TestWithParam<ElementType> {
 protected:
  static constexpr double span = 20;
  static constexpr double rigidity = plastic[0].young_modulus / 12;  ///< E I

  static Mesh beam_mesh() {
    return GetParam() == hex8 ? box_mesh({span, 1, 1}, {20, 2, 2})
                              : box_mesh({span, 1, 1}, {20, 1, 1}, GetParam());
  }
  static Sample beam() {
    return Sample(beam_mesh(), plastic, {0, static_weight}, clamped_end(beam_mesh()));
  }
};
INSTANTIATE_TEST_SUITE_P(Elements, EachBeam, testing::Values(hex8, hex20, tet10));

TEST_P(EachBeam, DeflectsAndVibratesAsEulerAndBernoulliSay) {
  const Sample cantilever = beam();
  const Field load = end_forces(cantilever.mesh, {0, 0, 1});
  Field mode = cantilever.equilibrium(load);
  const double deflection = inner(load, mode) / (span * span * span / (3 * rigidity));
  EXPECT_NEAR(deflection, 1, 0.03);

  // Each inverse iteration leaves 1/39 of the second mode.
  for (int i = 0; i < 4; ++i) mode = cantilever.equilibrium(cantilever.linear.mass() * mode);
  const double frequency = std::sqrt(inner(mode, cantilever.linear.stiffness() * mode) /
                                     inner(mode, cantilever.linear.mass() * mode));
  const double expected = 3.516015 / (span * span) * std::sqrt(rigidity / plastic[0].density);
  EXPECT_NEAR(frequency / expected, 1, 0.03);
  RecordProperty("deflection", std::to_string(deflection));
  RecordProperty("frequency", std::to_string(frequency / expected));
}

TEST_P(EachBeam, HasTheExactNodalStressInPureBending) {
  const Sample box(box_mesh({3, 1, 2}, {2, 1, 2}, GetParam()));
  const double nu = plastic[0].poisson_ratio;
  const Field d = box.field([&](const Vec3& position) {
    const auto [x, y, z] = position.components;
    return Vec3{x * z, -nu * y * z, -(x * x + nu * (z * z - y * y)) / 2};
  });
  const auto stresses = box.linear.nodal_stresses(d, Mat3::identity());
  for (std::size_t node = 0; node < d.size(); ++node) {
    const double along = plastic[0].young_modulus * box.mesh.nodes[node][2];
    ASSERT_LT(frobenius_norm(stresses[node] - Mat3::diagonal({along, 0, 0})), 1e-9);
  }
}

TEST_P(EachBeam, FollowsTheElastica) {
  const Sample cantilever = beam();
  const Mesh& mesh = cantilever.mesh;
  const BodyPattern& pattern = cantilever.lagrangian.pattern();
  const auto factors =
      make_cholesky(pattern.row_starts, pattern.columns, clamped_end(mesh), mesh.nodes);
  const Field rest = cantilever.affine({});
  Field d = rest;
  Field change = rest;
  std::vector<double> values(pattern.columns.size());
  for (int iteration = 1; iteration <= 40; ++iteration) {
    const double load = std::min(iteration / 20.0, 1.0) * 2 * rigidity / (span * span);
    for (const auto geometric : {GeometricStiffness::included, GeometricStiffness::left_out}) {
      cantilever.lagrangian.evaluate(d, rest, {0, static_weight}, change, values, geometric);
      if (factors->factorise(values)) break;
    }
    factors->solve(plus(end_forces(mesh, {0, 0, load}), -1, change), change);
    d = plus(d, static_weight, change);
  }
  ASSERT_LT(static_weight * length(change), 1e-8);

  // At P L² / E I = 2, from integrating E I θ'' = −P cos θ.
  const double drop = inner(end_forces(mesh, {0, 0, 1}), d) / (0.49346 * span);
  const double retreat = inner(end_forces(mesh, {-1, 0, 0}), d) / (0.16064 * span);
  EXPECT_NEAR(drop, 1, 0.03);
  EXPECT_NEAR(retreat, 1, 0.03);
  RecordProperty("drop", std::to_string(drop));
  RecordProperty("retreat", std::to_string(retreat));
}

}  // namespace
}  // namespace cairn::this_file
