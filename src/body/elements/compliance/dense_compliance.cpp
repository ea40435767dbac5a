#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "body/elements/compliance/compliance.hpp"
#include "body/elements/compliance/panel_matrix.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

/// The entries of the inverse, one column after the other.
std::vector<double> inverse_of(const Cholesky& factors, std::size_t size) {
  std::vector<double> entries(size * size);
  for (std::size_t i = 0; i < size; ++i) entries[i * size + i] = 1;
  factors.solve(triples_view(entries), triples(entries));
  return entries;
}

/// A 3×3 matrix with a register for each row. The fourth numbers mean nothing.
using Row = double __attribute__((vector_size(4 * sizeof(double))));
using Rows = std::array<Row, 3>;

[[gnu::always_inline]] inline Rows rows_of(const Mat3& a) {
  return {Row{a[0][0], a[0][1], a[0][2]}, Row{a[1][0], a[1][1], a[1][2]},
          Row{a[2][0], a[2][1], a[2][2]}};
}

template <class Matrix>
[[gnu::always_inline]] inline Rows times(const Matrix& a, const Rows& b) {
  const auto row = [&](int i) { return a[i][0] * b[0] + a[i][1] * b[1] + a[i][2] * b[2]; };
  return {row(0), row(1), row(2)};
}

[[gnu::always_inline]] inline Rows flipped(const Rows& a) {
  const Row even = __builtin_shufflevector(a[0], a[1], 0, 4, 2, 6);
  const Row odd = __builtin_shufflevector(a[0], a[1], 1, 5, 3, 7);
  return {__builtin_shufflevector(even, a[2], 0, 1, 4, 5),
          __builtin_shufflevector(odd, a[2], 0, 1, 5, 4),
          __builtin_shufflevector(even, a[2], 2, 3, 6, 7)};
}

/// With loads on under one node in so many, to add their columns beats a product for many bodies.
constexpr int few_nodes_share = 6;
constexpr int min_threaded_solves = 16;

class DenseCompliance final : public Compliance {
 public:
  DenseCompliance(const Cholesky& factors, int nodes, const SurfaceTopology& surface)
      : size_(3 * nodes),
        surface_size_(3 * static_cast<int>(surface.nodes.size())),
        inverse_(inverse_of(factors, size_)),
        panels_(inverse_, size_),
        surface_columns_(inverse_, size_, surface_size_) {
    inverse_.push_back(0);  // along() reads four numbers for three
  }

  void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    const auto is_loaded = [](const Vec3& impulse) { return impulse != Vec3{}; };
    if (few_nodes_share * std::ranges::count_if(impulses, is_loaded) > std::ssize(impulses))
      return panels_.multiply(size_, flat_view(impulses), flat(velocities));
    const int nodes = size_ / 3;
    for_each_index(std::ssize(impulses) / nodes, min_threaded_solves, [&](int body) {
      const auto sums = velocities.subspan(body * nodes, nodes);
      std::ranges::fill(sums, Vec3{});
      for (int node = 0; node < nodes; ++node) {
        if (is_loaded(impulses[body * nodes + node]))
          add_columns(node, impulses[body * nodes + node], flat(sums));
      }
    });
  }

  void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    panels_.multiply(surface_size_, flat_view(impulses), flat(velocities));
  }

  [[nodiscard]] Mat3 at(const SurfacePoint& point) const override {
    return along(point, Mat3::identity(), Mat3::identity());
  }

  [[nodiscard]] Mat3 along(const SurfacePoint& point, const Mat3& frame,
                           const Mat3& rotation) const override {
    // The inverse is symmetric, so its columns are its rows.
    Rows half{Row{}, Row{}, Row{}};
    for_each_lower_block(point, [&](int row_node, int column_node, double weight) {
      const double* const block = &inverse_[3 * row_node * size_ + 3 * column_node];
      for (int i = 0; i < 3; ++i) {
        Row row;
        std::memcpy(&row, block + i * size_, sizeof row);
        half[i] += weight * row;
      }
    });
    const Rows axes = times(frame, rows_of(rotation));
    const Rows part = times(axes, times(half, flipped(axes)));
    const Rows other = flipped(part);
    Mat3 whole;
    for (int i = 0; i < 3; ++i) {
      const Row row = part[i] + other[i];
      whole[i] = {row[0], row[1], row[2]};
    }
    return whole;
  }

  void add_response(int node, const Vec3& impulse,
                    std::span<Vec3> surface_velocities) const override {
    add_columns(node, impulse, flat(surface_velocities).first(surface_size_));
  }

  [[nodiscard]] int nodes_at_hand() const override { return surface_size_ / 3; }
  void copy_blocks(std::span<const int> nodes, std::span<double> matrix) const override {
    copy_each_block(nodes, matrix, [&](int i, int j) {
      const auto line = [&](int axis) { return triples_view(column(i, axis))[j]; };
      return Mat3{line(0), line(1), line(2)};
    });
  }

  [[nodiscard]] const FloatColumns* surface_columns() const override { return &surface_columns_; }

 private:
  void add_columns(int node, const Vec3& impulse, std::span<double> sums) const {
    const auto x = column(node, 0);
    const auto y = column(node, 1);
    const auto z = column(node, 2);
    const auto [along_x, along_y, along_z] = impulse.components;
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += along_x * x[i] + along_y * y[i] + along_z * z[i];
  }

  [[nodiscard]] std::span<const double> column(int node, int axis) const {
    return std::span(inverse_).subspan((3 * node + axis) * size_, size_);
  }

  int size_;
  int surface_size_;
  std::vector<double> inverse_;
  PanelMatrix panels_;
  FloatColumns surface_columns_;
};

}  // namespace

std::unique_ptr<Compliance> dense_compliance(const Cholesky& factors, int nodes,
                                             const SurfaceTopology& surface) {
  return std::make_unique<DenseCompliance>(factors, nodes, surface);
}

}  // namespace cairn
