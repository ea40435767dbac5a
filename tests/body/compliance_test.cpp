#include "body/elements/compliance/compliance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "body/elements/factors/cholesky.hpp"
#include "body/elements/factors/dissection.hpp"
#include "core/error.hpp"

namespace cairn::this_file {
namespace {

/// The matrices have condition numbers below 1000, and solutions of the order of 1.
constexpr double solve_rounding = 1e-11;

/// A lattice of nodes, each tied to the ground and by random springs to the 26 around it.
struct Lattice {
  explicit Lattice(std::array<int, 3> counts) {
    const auto [nx, ny, nz] = counts;
    for (int i = 0; i < nx * ny * nz; ++i) {
      const std::array place{i % nx, i / nx % ny, i / (nx * ny)};
      std::ranges::copy(place, nodes.emplace_back().components.begin());
    }
    std::vector<std::map<int, Mat3>> blocks(nodes.size());
    for (int i = 0; i < count(); ++i) {
      blocks[i][i] += Mat3::diagonal(0.1);
      for (int j = 0; j < i; ++j) {
        if (squared_norm(nodes[i] - nodes[j]) > 3) continue;
        const Vec3 direction = random_vectors(1)[0];
        const Mat3 spring = outer(direction, direction);
        for (const int end : {i, j}) blocks[end][end] += spring;
        blocks[i][j] = blocks[j][i] = -1 * spring;
      }
    }
    for (int row = 0; row < 3 * count(); ++row) {
      for (const auto& [node, block] : blocks[row / 3]) {
        for (int axis = 0; axis < 3; ++axis) {
          columns.push_back(3 * node + axis);
          values.push_back(block[row % 3][axis]);
        }
      }
      row_starts.push_back(columns.size());
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(nodes.size()); }
  [[nodiscard]] bool is_held(int unknown) const { return !held.empty() && held[unknown] != 0; }

  /// Clamps the side x = 0, and lets the side y = 0 slide.
  void hold_two_sides() {
    held.resize(3 * count());
    for (int i = 0; i < 3 * count(); ++i) {
      const Vec3& x = nodes[i / 3];
      held[i] = static_cast<char>(x[0] == 0 || (x[1] == 0 && i % 3 == 1));
    }
  }

  /// Keeps only the diagonal of each block, as a mass matrix does.
  void uncouple_axes() {
    std::size_t kept = 0;
    for (int row = 0; row < 3 * count(); ++row) {
      for (std::size_t k = row_starts[row] + row % 3; k < row_starts[row + 1]; k += 3, ++kept) {
        columns[kept] = columns[k];
        values[kept] = values[k];
      }
    }
    for (std::size_t& start : row_starts) start /= 3;
    columns.resize(kept);
    values.resize(kept);
  }

  std::vector<Vec3> random_vectors(int size) {
    std::vector<Vec3> vectors(size);
    for (double& x : flat(vectors)) x = std::uniform_real_distribution(-1.0, 1.0)(random);
    return vectors;
  }

  [[nodiscard]] std::unique_ptr<Cholesky> factors() const {
    auto made = make_cholesky(row_starts, columns, held, nodes);
    EXPECT_TRUE(made->factorise(values));
    return made;
  }

  /// A x on the free unknowns, and zero where held, for each of several bodies.
  [[nodiscard]] std::vector<Vec3> times(std::span<const Vec3> x) const {
    std::vector<Vec3> product(x.size());
    for (int i = 0; i < 3 * std::ssize(x); ++i) {
      const int row = i % (3 * count());
      for (std::size_t k = row_starts[row]; k < row_starts[row + 1] && !is_held(row); ++k) {
        flat(product)[i] += values[k] * flat_view(x)[i - row + columns[k]];
      }
    }
    return product;
  }

  /// The inverse on the free unknowns, by Gauss–Jordan elimination.
  [[nodiscard]] std::vector<std::vector<double>> inverse() const {
    const int n = 3 * count();
    std::vector<std::vector<double>> a(n, std::vector<double>(n));
    for (int row = 0; row < n; ++row) {
      for (std::size_t k = row_starts[row]; k < row_starts[row + 1]; ++k) {
        if (!is_held(row) && !is_held(columns[k])) a[row][columns[k]] = values[k];
      }
    }
    for (int p = 0; p < n; ++p) {
      if (is_held(p)) continue;
      const double pivot = std::exchange(a[p][p], 1);
      for (double& entry : a[p]) entry /= pivot;
      for (int row = 0; row < n; ++row) {
        const double factor = row == p ? 0 : std::exchange(a[row][p], 0);
        for (int column = 0; column < n; ++column) a[row][column] -= factor * a[p][column];
      }
    }
    return a;
  }

  std::mt19937 random{1};
  std::vector<Vec3> nodes;
  std::vector<std::size_t> row_starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<char> held;
};

double distance(std::span<const Vec3> a, std::span<const Vec3> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += squared_norm(a[i] - b[i]);
  return std::sqrt(sum);
}

/// Picks x, and expects it back from A x. What is put where held must not matter.
template <class Solver>
void expect_solves(Lattice& lattice, const Solver& factors, int bodies) {
  const int size = 3 * lattice.count();
  std::vector<Vec3> exact = lattice.random_vectors(bodies * lattice.count());
  for (int i = 0; i < bodies * size; ++i) flat(exact)[i] *= lattice.is_held(i % size) ? 0 : 1;
  std::vector<Vec3> rhs = lattice.times(exact);
  for (int i = 0; i < bodies * size; ++i) flat(rhs)[i] += lattice.is_held(i % size) ? 7 : 0;

  std::vector<Vec3> x(rhs.size(), {5, 5, 5});
  factors.solve(rhs, x);
  EXPECT_LT(distance(x, exact), solve_rounding) << bodies << " bodies";
  for (int i = 0; i < bodies * size; ++i) {
    ASSERT_TRUE(!lattice.is_held(i % size) || flat(x)[i] == 0) << i;
  }
}

class Factors : public testing::TestWithParam<std::array<int, 3>> {
 protected:
  Lattice lattice{GetParam()};
};

// All but the last are banded.
INSTANTIATE_TEST_SUITE_P(Lattices, Factors,
                         testing::Values(std::array{1, 1, 1}, std::array{3, 3, 3},
                                         std::array{2, 90, 3}, std::array{12, 11, 13}));

TEST_P(Factors, SolveForOneBodyOrMany) {
  const auto factors = lattice.factors();
  for (const int bodies : {1, 6, 2, 100}) expect_solves(lattice, *factors, bodies);
}

TEST_P(Factors, LeaveHeldUnknownsAtZero) {
  lattice.hold_two_sides();
  expect_solves(lattice, *lattice.factors(), 2);
  std::ranges::fill(lattice.held, 1);
  expect_solves(lattice, *lattice.factors(), 2);
}

TEST_P(Factors, NeedNoFullBlocks) {
  lattice.uncouple_axes();
  expect_solves(lattice, *lattice.factors(), 1);
}

TEST_P(Factors, RefuseAnIndefiniteMatrixAndThenTakeANewOne) {
  const auto factors = lattice.factors();
  for (const double last_diagonal : {-1.0, std::nan("")}) {
    std::vector<double> values = lattice.values;
    values.back() = last_diagonal;
    EXPECT_FALSE(factors->factorise(values)) << last_diagonal;
  }
  for (double& value : lattice.values) value *= 3;
  ASSERT_TRUE(factors->factorise(lattice.values));
  expect_solves(lattice, *factors, 1);
}

TEST(Dissection, CutsACubeByAPlaneAndNeedsNoneWhereThePlacesMislead) {
  Lattice lattice({9, 9, 9});
  const NodeGraph graph = node_graph({lattice.row_starts, lattice.columns, {}});
  // Eliminating layer by layer gives each node a row of 9² blocks, but in the first layer.
  const std::size_t by_layers = 8UL * 81 * 81;
  const Dissection regular = dissect(graph, lattice.nodes);
  EXPECT_EQ(regular.part_starts.end()[-2], 8 * 81);
  EXPECT_LT(regular.blocks, by_layers);

  std::ranges::shuffle(lattice.nodes, lattice.random);
  const Dissection scrambled = dissect(graph, lattice.nodes);
  EXPECT_LT(scrambled.blocks, 729 * 729 / 2 / 3);  // a third of a dense triangle
  EXPECT_EQ(dissect(graph, lattice.nodes).order, scrambled.order);
  lattice.hold_two_sides();
  expect_solves(lattice, *lattice.factors(), 1);
}

constexpr int grid_side = 6;

/// The faces around the lower two layers of a lattice, which stand for its surface.
std::vector<Facet> faces() {
  constexpr int up = grid_side * grid_side;
  std::vector<Facet> all;
  for (int a = 0; a + 1 < grid_side; ++a) {
    for (int b = 0; b + 1 < grid_side; ++b) {
      const int i = a + grid_side * b;
      all.push_back({i, i + grid_side, i + grid_side + 1, i + 1});
      all.push_back({up + i, up + i + 1, up + i + grid_side + 1, up + i + grid_side});
    }
    const auto wall = [&](int from, int to) { all.push_back({from, to, up + to, up + from}); };
    wall(a, a + 1);
    wall(grid_side * a + grid_side - 1, grid_side * (a + 1) + grid_side - 1);
    wall(up - 1 - a, up - 2 - a);
    wall(grid_side * (a + 1), grid_side * a);
  }
  return all;
}

enum class Path { dense, condensed, short_of_room, without_room };

class Compliances : public testing::TestWithParam<std::tuple<Path, bool>> {
 protected:
  static constexpr int surface_nodes = 2 * grid_side * grid_side;
  static constexpr int bodies = 11;

  Compliances() {
    const auto [path, is_held] = GetParam();
    if (is_held) lattice.hold_two_sides();
    inverse = lattice.inverse();
    const int room = path == Path::condensed ? surface_nodes : path == Path::short_of_room ? 30 : 2;
    compliance = path == Path::dense
                     ? dense_compliance(*lattice.factors(), lattice.count(), surface)
                     : sparse_compliance(lattice.factors(), lattice.count(), surface, room);
  }

  /// Shares out the nodes from `first` to before `end` among the bodies, as contacts would.
  void begin_step(int first, int end) {
    touching.resize(end - first);
    std::iota(touching.begin(), touching.end(), first);
    for (int body = 0; body < bodies; ++body) {
      std::vector<char> used(surface_nodes);
      for (int node = first + body; node < end; node += bodies) used[node] = 1;
      compliance->expect_contacts(used);
    }
  }

  [[nodiscard]] Mat3 block(int row, int column) const {
    const auto line = [&](int axis) { return triples_view(inverse[3 * row + axis])[column]; };
    return {line(0), line(1), line(2)};
  }

  void expect_products() {
    const int n = lattice.count();
    std::vector<Vec3> impulses(bodies * n);
    for (int body = 0; body < bodies; ++body) {
      for (const int node : touching) impulses[body * n + node] = lattice.random_vectors(1)[0];
    }
    std::vector<Vec3> velocities(impulses.size(), {5, 5, 5});
    compliance->solve_on_surface(impulses, velocities);
    std::vector<Vec3> swept(surface_nodes);
    for (const int node : touching) compliance->add_response(node, impulses[node], swept);

    for (int body = 0; body < bodies; ++body) {
      for (const int row : touching) {
        Vec3 exact;
        for (const int column : touching) exact += block(row, column) * impulses[body * n + column];
        ASSERT_LT(norm(velocities[body * n + row] - exact), solve_rounding) << body << ", " << row;
        ASSERT_TRUE(body > 0 || norm(swept[row] - exact) < solve_rounding) << row;
      }
    }
  }

  void expect_mean_over_all_that_touch() {
    std::vector<NodeWeight> terms;
    for (const int node : touching) terms.push_back({node, lattice.random_vectors(1)[0][0]});
    Mat3 error = compliance->at({.count = static_cast<int>(terms.size()), .mean = terms.data()});
    for (const NodeWeight& a : terms) {
      for (const NodeWeight& b : terms) error += -a.weight * b.weight * block(a.node, b.node);
    }
    for (int axis = 0; axis < 3; ++axis) EXPECT_LT(norm(error[axis]), solve_rounding);
  }

  Lattice lattice{{grid_side, grid_side, 3}};
  SurfaceTopology surface{lattice.nodes, faces()};
  std::vector<std::vector<double>> inverse;
  std::unique_ptr<Compliance> compliance;
  std::vector<int> touching;
};

TEST(MakeCompliance, InvertsTheMatrixOfASmallOrLargerBodyAndRefusesANegativeOne) {
  for (const int layers : {2, 8}) {
    Lattice lattice({grid_side, grid_side, layers});
    lattice.hold_two_sides();
    const SurfaceTopology surface(lattice.nodes, faces());
    const auto make = [&](double sign) {
      const BodyMatrix matrix({lattice.row_starts, lattice.columns}, [&](std::span<double> values) {
        std::ranges::transform(lattice.values, values.begin(), [&](double x) { return sign * x; });
      });
      return make_compliance(matrix, surface, lattice.held, lattice.nodes);
    };
    expect_solves(lattice, *make(1), 2);
    EXPECT_THROW(make(-1), RunError);
  }
}

INSTANTIATE_TEST_SUITE_P(Paths, Compliances,
                         testing::Combine(testing::Values(Path::dense, Path::condensed,
                                                          Path::short_of_room, Path::without_room),
                                          testing::Bool()));

TEST_P(Compliances, AreTheInverseAsContactsComeAndGo) {
  const std::vector<std::array<int, 2>> steps{{7, 8},  {5, 20},  {0, 0},  {15, 44}, {40, 66},
                                              {0, 72}, {41, 50}, {2, 31}, {2, 31}};
  for (const auto [first, end] : steps) {
    SCOPED_TRACE(testing::Message() << "nodes " << first << " to " << end);
    begin_step(first, end);
    expect_mean_over_all_that_touch();
    expect_products();
  }
}

TEST_P(Compliances, SolveForImpulsesAtAllNodes) {
  const int n = lattice.count();
  const std::vector<Vec3> impulses = lattice.random_vectors(bodies * n);
  std::vector<Vec3> exact(impulses.size());
  for (int i = 0; i < bodies * n; ++i) {
    for (int node = 0; node < n; ++node)
      exact[i] += block(i % n, node) * impulses[i / n * n + node];
  }
  std::vector<Vec3> velocities(impulses.size());
  compliance->solve(impulses, velocities);
  EXPECT_LT(distance(velocities, exact), solve_rounding);
}

}  // namespace
}  // namespace cairn::this_file
