#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "geometry/shapes/sheet.hpp"
#include "io/results/pictures/vtk_pictures.hpp"
#include "mesh/generators.hpp"
#include "shared_folder.hpp"
#include "support/readers.hpp"
#include "support/vectors.hpp"

namespace cairn::this_file {
namespace {

namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr int vtk_vertex = 1;
constexpr int vtk_triangle = 5;
constexpr int vtk_quad = 9;
constexpr int vtk_hexahedron = 12;

Vec3 vec(const std::vector<double>& tuple) { return {tuple.at(0), tuple.at(1), tuple.at(2)}; }

Group poured(int count) {
  return {.kinematics = Kinematics::rigid, .shape = SphereShape{1}, .pour = Pour{.count = count}};
}

const Group box{.shape = BoxShape{{1, 1, 1}}};

/// A sphere of radius 2 that has moved by (10 `body`, 1, 2), and is sheared by x += 3/2 y. Its
/// radii are then 4, 1 and 2, and the longest is along (2, 1, 0).
Particle sheared(int body) {
  return {.body = body,
          .centre = {10.0 * body, 2, 3},
          .axes = {{2, 3, 0}, {0, 2, 0}, {0, 0, 2}},
          .starting_centre = {0, 1, 1},
          .starting_axes = Mat3::diagonal(2),
          .velocity = {4, 5, 6},
          .axes_rate = {{0, 0, 0}, {0, 0, 0}, {7, 0, 0}},
          .stress = {{1, 4, 6}, {4, 2, 5}, {6, 5, 3}}};
}

/// A pyramid of height 1 on a unit square, moved along x.
Facets pyramid(double x) {
  return {.nodes = {{x, 0, 0}, {x + 1, 0, 0}, {x + 1, 1, 0}, {x, 1, 0}, {x, 0, 1}},
          .faces = {{0, 3, 2, 1}, {0, 1, 4, 4}, {1, 2, 4, 4}, {2, 3, 4, 4}, {3, 0, 4, 4}}};
}

/// Body 0 is a cube, body 1 a pyramid, and body 2 a particle.
Fields three_kinds() {
  Fields fields;
  fields.mesh = box_mesh({1, 1, 1}, {1, 1, 1});
  const Facets solid = pyramid(5);
  fields.mesh.nodes.insert(fields.mesh.nodes.end(), solid.nodes.begin(), solid.nodes.end());
  for (const auto& [a, b, c, d] : solid.faces)
    fields.facets.push_back({a + 8, b + 8, c + 8, d + 8});
  fields.displacement.resize(13);
  fields.velocity.resize(13);
  fields.contact_pressure.resize(13);
  fields.nodal_stress.resize(13);
  fields.stress.resize(6);
  fields.body = {0, 1, 1, 1, 1, 1};
  fields.particles = {sheared(2)};
  return fields;
}

/// What the polygons with `value` in the cells' `field` enclose. It is positive if they face out.
double volume(const Picture& picture, const std::string& field, int value) {
  double sum = 0;
  for (std::size_t cell = 0; cell < picture.cells.size(); ++cell) {
    if (picture.on_cells.at(field)[cell][0] != value) continue;
    const auto corner = [&](std::size_t i) {
      return vec(picture.points.at(picture.cells[cell][i]));
    };
    for (std::size_t i = 2; i < picture.cells[cell].size(); ++i) {
      sum += determinant({corner(0), corner(i - 1), corner(i)}) / 6;
    }
  }
  return sum;
}

/// A facet that spans θ each way lies at most 1 − cos²(θ/2) of the radius inside the sphere.
testing::Matcher<double> is_inscribed_volume(double product_of_radii, int facets_around) {
  const double whole = 4 * std::numbers::pi / 3 * product_of_radii;
  return testing::AllOf(
      testing::Lt(whole),
      testing::Gt(whole * std::pow(std::cos(std::numbers::pi / facets_around), 6)));
}

class Shapes : public SharedFolderTest {
 protected:
  void write(const std::vector<Group>& groups, const std::vector<Snapshot>& snapshots) {
    VtkPictures pictures(root, {.groups = groups}, ranks);
    for (const Snapshot& snapshot : snapshots) pictures.add(snapshot);
    pictures.flush();
  }

  Picture picture_of(const char* series, int entry = 0) {
    return read_picture(read_series(root / series).at(entry).file);
  }

  Snapshot one_particle_a_rank() {
    Snapshot snapshot;
    snapshot.fields.particles = {sheared(ranks.rank())};
    return snapshot;
  }

  Snapshot three_kinds_on_last_rank(double time) {
    return {.time = time, .fields = ranks.rank() == ranks.size() - 1 ? three_kinds() : Fields()};
  }
};

TEST_F(Shapes, AParticlesMeshLiesOnItsEllipsoidAndCarriesItsMotion) {
  write({poured(100)}, {one_particle_a_rank()});
  const Picture picture = picture_of("results.pvd");

  for (std::size_t cell = 0; cell < picture.cells.size(); ++cell) {
    const double body = picture.on_cells.at("body")[cell][0];
    ASSERT_THAT(picture.on_cells.at("rank")[cell], ElementsAre(body));
    for (const long long node : picture.cells[cell]) {
      const Vec3 x = vec(picture.points.at(node)) - Vec3{10 * body, 2, 3};
      const Vec3 u = Vec3{x[0] - 1.5 * x[1], x[1], x[2]} / 2;
      ASSERT_NEAR(norm(u), 1, 1e-13);
      ASSERT_TRUE(is_near(vec(picture.on_points.at("displacement")[node]),
                          {10 * body + 3 * u[1], 1, 2}, 1e-13));
      ASSERT_TRUE(
          is_near(vec(picture.on_points.at("velocity")[node]), {4, 5, 6 + 7 * u[0]}, 1e-13));
    }
  }
  for (int body = 0; body < ranks.size(); ++body) {
    EXPECT_THAT(volume(picture, "body", body), is_inscribed_volume(8, 24));
  }
  EXPECT_THAT(picture.on_points.at("contact_pressure"), Each(ElementsAre(0)));
  EXPECT_THAT(picture.on_points.at("nodal_stress"), Each(ElementsAre(1, 2, 3, 4, 5, 6)));
  EXPECT_THAT(picture.on_cells.at("stress"), Each(ElementsAre(1, 2, 3, 4, 5, 6)));
}

TEST_F(Shapes, AParticlesPointCarriesItsPrincipalAxesAndEveryField) {
  write({poured(100)}, {one_particle_a_rank()});
  const Picture picture = picture_of("particles.pvd");

  ASSERT_THAT(picture.cell_types, testing::AllOf(SizeIs(ranks.size()), Each(vtk_vertex)));
  for (int body = 0; body < ranks.size(); ++body) {
    EXPECT_THAT(picture.points[body], ElementsAre(10 * body, 2, 3));
    EXPECT_THAT(picture.on_points.at("displacement")[body], ElementsAre(10 * body, 1, 2));
    EXPECT_THAT(picture.on_points.at("body")[body], ElementsAre(body));
    EXPECT_THAT(picture.on_points.at("rank")[body], ElementsAre(body));
  }
  const auto near = [](double value) { return DoubleNear(value, 1e-6); };  // they are floats
  // The longest radius is the second, so y turns about z onto (2, 1, 0).
  const double half_angle = -std::atan(2) / 2;
  EXPECT_THAT(picture.on_points.at("radii"), Each(ElementsAre(near(1), near(4), near(2))));
  EXPECT_THAT(
      picture.on_points.at("orientation"),
      Each(ElementsAre(near(std::cos(half_angle)), near(0), near(0), near(std::sin(half_angle)))));
  EXPECT_THAT(picture.on_points.at("velocity"), Each(ElementsAre(4, 5, 6)));
  EXPECT_THAT(picture.on_points.at("contact_pressure"), Each(ElementsAre(0)));
  EXPECT_THAT(picture.on_points.at("stress"), Each(ElementsAre(1, 2, 3, 4, 5, 6)));
  EXPECT_THAT(picture.on_points.at("von_mises"), Each(ElementsAre(near(std::sqrt(234)))));
}

TEST_F(Shapes, ElementsFacetsAndAThousandParticlesShareOneGrid) {
  write({box, poured(1000)}, {three_kinds_on_last_rank(0)});
  ASSERT_THAT(read_series(root / "results.pvd"), SizeIs(1));
  const Picture picture = picture_of("results.pvd");

  ASSERT_GT(picture.cells.size(), 6);
  EXPECT_THAT(std::vector(picture.cell_types.begin(), picture.cell_types.begin() + 6),
              ElementsAre(vtk_hexahedron, vtk_quad, vtk_triangle, vtk_triangle, vtk_triangle,
                          vtk_triangle));
  EXPECT_NEAR(volume(picture, "body", 1), 1.0 / 3, 1e-13);
  EXPECT_THAT(volume(picture, "body", 2), is_inscribed_volume(8, 16));
  EXPECT_THAT(picture.on_cells.at("stress")[5], Each(0));
  EXPECT_THAT(picture.on_cells.at("stress")[6], ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Shapes, MoreParticlesArePointsFromTheFirstPictureOnBesideTheOtherBodies) {
  const Group lattice{.kinematics = Kinematics::pseudo_rigid,
                      .shape = EllipsoidShape{{1, 2, 3}},
                      .array = {.count = {10, 10, 10}}};
  write({box, lattice, poured(1)}, {{.time = 0}, three_kinds_on_last_rank(1)});

  std::vector<std::pair<double, int>> parts;
  for (const SeriesEntry& entry : read_series(root / "results.pvd"))
    parts.emplace_back(entry.time, entry.part);
  using testing::Pair;
  ASSERT_THAT(parts, ElementsAre(Pair(0, 0), Pair(0, 1), Pair(1, 0), Pair(1, 1)));
  EXPECT_THAT(picture_of("results.pvd", 0).points, IsEmpty());
  EXPECT_THAT(picture_of("results.pvd", 1).points, IsEmpty());
  EXPECT_THAT(picture_of("results.pvd", 2).cells, SizeIs(6));
  EXPECT_THAT(picture_of("results.pvd", 3).points, ElementsAre(ElementsAre(20, 2, 3)));
}

TEST_F(Shapes, ACrowdOfSpheresTakesUnderAHundredBytesEachBeforeBase64InAllFiles) {
  constexpr int each = 10000;
  Random random(ranks.rank());
  Snapshot snapshot;
  for (int i = 0; i < each; ++i) {
    snapshot.fields.particles.push_back({.body = each * ranks.rank() + i,
                                         .centre = random.vector(),
                                         .axes = 0.01 * random.rotation(),
                                         .velocity = random.vector(),
                                         .stress = random.rotation()});
  }
  write({poured(each * ranks.size())}, {snapshot});

  std::uintmax_t bytes = 0;
  for (const auto& file : fs::directory_iterator(root / "frames")) bytes += file.file_size();
  EXPECT_LT(bytes * 3 / 4, 100 * each * ranks.size());
  EXPECT_THAT(picture_of("results.pvd").on_points.at("radii"), SizeIs(each * ranks.size()));
}

TEST_F(Shapes, RoundObstaclesAreNotParticlesAndAPlaneIsNotDrawn) {
  const Group pins{.kinematics = Kinematics::obstacle, .shape = SphereShape{1}};
  write({box, pins}, {{.time = 0}});
  EXPECT_TRUE(fs::exists(root / "results.pvd"));
  EXPECT_FALSE(fs::exists(root / "particles.pvd"));
  EXPECT_FALSE(fs::exists(root / "obstacles.pvd"));
}

/// Group 1 is two ellipsoids that stand still, and group 2 is a pyramid at `x`.
Snapshot obstacles_at(double time, double x) {
  const Mat3 axes = sheared(0).axes;
  return {.time = time,
          .obstacles = {{.group = 1, .centre = {0, 0, 9}, .axes = axes},
                        {.group = 1, .centre = {0, 0, -9}, .axes = axes},
                        {.group = 2, .facets = pyramid(x)}}};
}

const std::vector<Group> obstacle_groups{box,
                                         {.name = "pins", .kinematics = Kinematics::obstacle},
                                         {.name = "<\"&", .kinematics = Kinematics::obstacle}};

TEST_F(Shapes, AnObstacleIsWrittenOnceForAllRanksAndAgainOnlyWhenItMoves) {
  write(obstacle_groups, {obstacles_at(0, 5), obstacles_at(1, 5), obstacles_at(2, 6)});
  const std::vector<SeriesEntry> entries = read_series(root / "obstacles.pvd");
  ASSERT_THAT(entries, SizeIs(6));

  std::set<fs::path> files;
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(entries[i].time, i / 2);
    EXPECT_EQ(entries[i].part, i % 2);
    EXPECT_EQ(entries[i].name, i % 2 == 0 ? "pins" : "%3C%22%26");
    files.insert(entries[i].file);
  }
  EXPECT_THAT(files, SizeIs(3));
  EXPECT_THAT(volume(read_picture(entries[4].file), "group", 1), is_inscribed_volume(2 * 8, 32));
  EXPECT_NEAR(volume(read_picture(entries[5].file), "group", 2), 1.0 / 3, 1e-13);
  EXPECT_THAT(read_picture(entries[3].file).points.at(4), ElementsAre(5, 0, 1));
  EXPECT_THAT(read_picture(entries[5].file).points.at(4), ElementsAre(6, 0, 1));
}

TEST_F(Shapes, AWallWithoutThicknessShowsEachTriangleOnce) {
  const std::vector<Triangle> square{{{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}}},
                                     {{{0, 0, 1}, {1, 1, 1}, {0, 1, 1}}}};
  write(obstacle_groups, {{.obstacles = {{.group = 1, .facets = two_sided_sheet(square)}}}});
  const Picture picture = picture_of("obstacles.pvd");
  std::vector<Vec3> sums_of_corners;  // which do not depend on the winding
  for (const std::vector<long long>& cell : picture.cells) {
    Vec3& sum = sums_of_corners.emplace_back();
    for (const long long node : cell) sum += vec(picture.points.at(node));
  }
  EXPECT_THAT(sums_of_corners, testing::UnorderedElementsAre(Vec3(2, 1, 3), Vec3(1, 2, 3)));
}

TEST_F(Shapes, AnObstacleThatCannotBeWrittenFailsOnAllRanksAndLeavesNoHalfPicture) {
  VtkPictures pictures(root, {.groups = obstacle_groups}, ranks);
  pictures.add(obstacles_at(0, 5));
  put("frames/obstacles_000001_2.vtu/in-the-way", "");
  EXPECT_THROW(pictures.add(obstacles_at(1, 6)), RunError);
  pictures.flush();
  EXPECT_THAT(read_series(root / "obstacles.pvd"), SizeIs(2));
}

}  // namespace
}  // namespace cairn::this_file
