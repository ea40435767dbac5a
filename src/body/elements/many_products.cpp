#include "body/elements/many_products.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <type_traits>
#include <vector>

#include "core/simd/simd.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

/// One pass over the matrix serves up to this many registers of bodies.
constexpr int max_registers = 6;

/// Fewer bodies than this would leave too many lanes idle.
constexpr int min_packed_bodies = 4;

/// The entries of the matrix, over all the bodies, from which threads pay.
constexpr std::size_t min_threaded_entries = 1 << 18;

struct MatrixRows {
  explicit MatrixRows(const BodyMatrix& matrix)
      : starts(matrix.row_starts()), columns(matrix.columns()), values(matrix.values()) {}

  std::span<const std::size_t> starts;
  std::span<const int> columns;
  std::span<const double> values;

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
};

template <int Registers>
using BodyLanes = std::array<SimdDouble, Registers>;

/// Entry i of every body's vector, for each i. Spare lanes are zero.
template <int Registers>
std::vector<BodyLanes<Registers>> into_lanes(std::span<const double> vectors, int size) {
  const auto bodies = static_cast<int>(vectors.size()) / size;
  std::vector<BodyLanes<Registers>> packed(size + simd_width);
  for (int r = 0; r < Registers; ++r) {
    for (int pack = 0; pack < pack_count(size); ++pack) {
      BodyLanes<simd_width> square{};
      for (int lane = 0; lane < std::min(simd_width, bodies - r * simd_width); ++lane)
        square[lane] = load_pack(vectors.subspan((r * simd_width + lane) * size, size), pack);
      transpose(square);
      for (int i = 0; i < simd_width; ++i) packed[pack * simd_width + i][r] = square[i];
    }
  }
  return packed;
}

/// Not inlined, so that one thread and many run the same instructions.
template <int Registers>
[[gnu::noinline]] void multiply_lanes(const MatrixRows& rows, std::span<const double> vectors,
                                      std::span<double> products) {
  const int size = rows.size();
  const auto bodies = static_cast<int>(vectors.size()) / size;
  const auto packed = into_lanes<Registers>(vectors, size);
  for (int first = 0; first < size; first += simd_width) {
    const int count = std::min(simd_width, size - first);
    std::array<BodyLanes<simd_width>, Registers> squares{};
    for (int i = 0; i < count; ++i) {
      BodyLanes<Registers> sums{};
      for (std::size_t k = rows.starts[first + i]; k < rows.starts[first + i + 1]; ++k) {
        const BodyLanes<Registers>& other = packed[rows.columns[k]];
        for (int r = 0; r < Registers; ++r) sums[r] += rows.values[k] * other[r];
      }
      for (int r = 0; r < Registers; ++r) squares[r][i] = sums[r];
    }
    for (auto& square : squares) transpose(square);
    for (int body = 0; body < bodies; ++body) {
      const SimdDouble& own = squares[body / simd_width][body % simd_width];
      double* const target = &products[body * size + first];
      if (count == simd_width) store_lanes(target, own);
      for (int i = 0; i < count % simd_width; ++i) target[i] = own[i];
    }
  }
}

// Both take Σᵢ vᵢ (Σⱼ Aᵢⱼ vⱼ + Aᵢᵢ vᵢ / 2), over j < i.

double form_of_one(const MatrixRows& rows, std::span<const double> vector) {
  double form = 0;
  for (int row = 0; row < rows.size(); ++row) {
    double sum = 0;
    std::size_t k = rows.starts[row];
    for (; rows.columns[k] < row; ++k) sum += rows.values[k] * vector[rows.columns[k]];
    form += vector[row] * (sum + rows.values[k] / 2 * vector[row]);
  }
  return form;
}

template <int Registers>
[[gnu::noinline]] double form_of_lanes(const MatrixRows& rows, std::span<const double> vectors) {
  const auto packed = into_lanes<Registers>(vectors, rows.size());
  SimdDouble form{};
  for (int row = 0; row < rows.size(); ++row) {
    BodyLanes<Registers> sums{};
    std::size_t k = rows.starts[row];
    for (; rows.columns[k] < row; ++k) {
      const BodyLanes<Registers>& other = packed[rows.columns[k]];
      for (int r = 0; r < Registers; ++r) sums[r] += rows.values[k] * other[r];
    }
    for (int r = 0; r < Registers; ++r)
      form += packed[row][r] * (sums[r] + rows.values[k] / 2 * packed[row][r]);
  }
  return sum_of(form);
}

/// Bodies in groups of about equal size, each for one pass over the matrix.
class LaneGroups {
 public:
  LaneGroups(const MatrixRows& rows, std::size_t entries)
      : size_(rows.size()),
        entries_(entries),
        registers_(pack_count(entries / size_)),
        min_threaded_(2 +
                      min_threaded_entries / (max_registers * simd_width * rows.values.size())) {}

  [[nodiscard]] int count() const { return (registers_ + max_registers - 1) / max_registers; }

  /// Calls visit(registers, group, first entry, entries), with the first as a constant.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_index(count(), static_cast<std::ptrdiff_t>(min_threaded_), [&](int group) {
      const int begin = registers_ * group / count();
      const int end = registers_ * (group + 1) / count();
      const std::size_t first = size_ * simd_width * begin;
      with_constant<max_registers>(end - begin, [&](auto registers) {
        visit(registers, group, first, std::min(size_ * simd_width * end, entries_) - first);
      });
    });
  }

 private:
  template <int Most, class Call>
  static void with_constant(int value, const Call& call) {
    if constexpr (Most > 1) {
      if (value < Most) return with_constant<Most - 1>(value, call);
    }
    call(std::integral_constant<int, Most>{});
  }

  std::size_t size_;
  std::size_t entries_;
  int registers_;
  std::size_t min_threaded_;
};

}  // namespace

void multiply_many(const BodyMatrix& matrix, std::span<const Vec3> nodal,
                   std::span<Vec3> products) {
  if (nodal.empty() || 3 * std::ssize(nodal) < min_packed_bodies * matrix.size())
    return matrix.multiply(nodal, products);
  const MatrixRows rows(matrix);
  const auto vectors = flat_view(nodal);
  LaneGroups(rows, vectors.size())
      .for_each([&](auto registers, int /*group*/, std::size_t first, std::size_t count) {
        multiply_lanes<registers()>(rows, vectors.subspan(first, count),
                                    flat(products).subspan(first, count));
      });
}

double quadratic_form(const BodyMatrix& matrix, std::span<const Vec3> nodal) {
  const MatrixRows rows(matrix);
  std::span<const double> vectors = flat_view(nodal);
  if (vectors.empty() || std::ssize(vectors) < min_packed_bodies * rows.size()) {
    double form = 0;
    for (; !vectors.empty(); vectors = vectors.subspan(rows.size()))
      form += form_of_one(rows, vectors.first(rows.size()));
    return form;
  }
  const LaneGroups groups(rows, vectors.size());
  std::vector<double> parts(groups.count());
  groups.for_each([&](auto registers, int group, std::size_t first, std::size_t count) {
    parts[group] = form_of_lanes<registers()>(rows, vectors.subspan(first, count));
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace cairn
