#include "body/elements/quadratic_form.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/simd/simd.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

/// Each body takes a lane, and one pass over the matrix serves this many registers of them.
constexpr int registers_per_form = 4;
constexpr int bodies_per_form = registers_per_form * simd_width;
using FormLanes = std::array<SimdDouble, registers_per_form>;

/// Fewer bodies than this would leave too many lanes idle.
constexpr int min_packed_bodies = 4;

/// The entries of the matrix, over all the bodies, from which threads pay.
constexpr std::size_t min_threaded_entries = 1 << 20;

struct FormRows {
  std::span<const std::size_t> starts;
  std::span<const int> columns;
  std::span<const double> values;

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
};

// Both take Σᵢ vᵢ (Σⱼ Aᵢⱼ vⱼ + Aᵢᵢ vᵢ / 2), over j < i.

double form_of_one(const FormRows& rows, std::span<const double> vector) {
  double form = 0;
  for (int row = 0; row < rows.size(); ++row) {
    double sum = 0;
    std::size_t k = rows.starts[row];
    for (; rows.columns[k] < row; ++k) sum += rows.values[k] * vector[rows.columns[k]];
    form += vector[row] * (sum + rows.values[k] / 2 * vector[row]);
  }
  return form;
}

/// Not inlined, so that one thread and many run the same instructions.
[[gnu::noinline]] double form_of_several(const FormRows& rows, std::span<const double> vectors) {
  const int size = rows.size();
  std::vector<FormLanes> packed(size);
  for (int body = 0; body < std::ssize(vectors) / size; ++body) {
    const double* vector = &vectors[std::size_t{1} * body * size];
    for (int i = 0; i < size; ++i) packed[i][body / simd_width][body % simd_width] = vector[i];
  }
  SimdDouble form{};
  for (int row = 0; row < size; ++row) {
    FormLanes sums{};
    std::size_t k = rows.starts[row];
    for (; rows.columns[k] < row; ++k) {
      const FormLanes& other = packed[rows.columns[k]];
      for (int r = 0; r < registers_per_form; ++r) sums[r] += rows.values[k] * other[r];
    }
    for (int r = 0; r < registers_per_form; ++r) {
      form += packed[row][r] * (sums[r] + rows.values[k] / 2 * packed[row][r]);
    }
  }
  return sum_of(form);
}

}  // namespace

double quadratic_form(const BodyMatrix& matrix, std::span<const Vec3> nodal) {
  const FormRows rows{matrix.row_starts(), matrix.columns(), matrix.values()};
  std::span<const double> vectors = flat_view(nodal);
  const std::size_t size = rows.size();
  double form = 0;
  if (vectors.size() / size % bodies_per_form < min_packed_bodies) {
    for (; vectors.size() / size % bodies_per_form != 0; vectors = vectors.subspan(size)) {
      form += form_of_one(rows, vectors.first(size));
    }
  }
  const std::size_t stride = bodies_per_form * size;
  std::vector<double> parts((vectors.size() + stride - 1) / stride);
  const auto min_threaded = 2 + min_threaded_entries / bodies_per_form / rows.values.size();
  for_each_index(std::ssize(parts), static_cast<std::ptrdiff_t>(min_threaded), [&](int part) {
    const auto rest = vectors.subspan(part * stride);
    parts[part] = form_of_several(rows, rest.first(std::min(stride, rest.size())));
  });
  return std::accumulate(parts.begin(), parts.end(), form);
}

}  // namespace cairn
