#include "linear/krylov_vectors.hpp"

#include <array>

#include "core/chunks.hpp"
#include "core/simd/simd.hpp"

namespace cairn {
namespace {

/// Independent sums hide the latency of an addition.
constexpr std::size_t dot_registers = 4;
constexpr std::size_t stretch = dot_registers * simd_width;

/// A chunk of a vector then stays in the cache while those of the basis pass.
constexpr int min_chunk_entries = 1024;

double dot_of(const double* x, const double* y, std::size_t size) {
  std::array<SimdDouble, dot_registers> sums{};
  std::size_t i = 0;
  for (; i + stretch <= size; i += stretch) {
    for (std::size_t r = 0; r < dot_registers; ++r) {
      sums[r] += load_lanes(&x[i + r * simd_width]) * load_lanes(&y[i + r * simd_width]);
    }
  }
  for (; i + simd_width <= size; i += simd_width) sums[0] += load_lanes(&x[i]) * load_lanes(&y[i]);
  double sum = sum_of((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < size; ++i) sum += x[i] * y[i];
  return sum;
}

/// combine() for `Count` registers from entry i on.
template <std::size_t Count>
[[gnu::always_inline]] inline void combine_at(std::size_t i, const double* column,
                                              std::size_t stride,
                                              std::span<const double> coefficients, double beta,
                                              double* y) {
  std::array<SimdDouble, Count> sums{};
  for (std::size_t r = 0; r < Count && beta != 0; ++r)
    sums[r] = beta * load_lanes(&y[i + r * simd_width]);
  for (const double coefficient : coefficients) {
    for (std::size_t r = 0; r < Count; ++r)
      sums[r] += coefficient * load_lanes(&column[i + r * simd_width]);
    column += stride;
  }
  for (std::size_t r = 0; r < Count; ++r) store_lanes(&y[i + r * simd_width], sums[r]);
}

}  // namespace

double local_dot(std::span<const double> x, std::span<const double> y) {
  return sum_chunks(std::ssize(x), min_chunk_doubles, [&](int begin, int end) {
    return std::array{dot_of(x.data() + begin, y.data() + begin, end - begin)};
  })[0];
}

void local_dots(const KrylovVectors& basis, std::span<const double> x,
                std::vector<double>& products) {
  const int count = basis.count() + 1;
  const int chunks = chunk_count(std::ssize(x), min_chunk_entries);
  products.resize(static_cast<std::size_t>(chunks) * count);
  for_each_of_chunks(std::ssize(x), chunks, [&](int chunk, int begin, int end) {
    for (int j = 0; j < count; ++j) {
      const double* column = j < basis.count() ? basis[j].data() : x.data();
      products[chunk * count + j] = dot_of(column + begin, x.data() + begin, end - begin);
    }
  });
  for (int k = count; k < chunks * count; ++k) products[k % count] += products[k];
  products.resize(count);
}

void combine(const KrylovVectors& basis, std::span<const double> coefficients, double beta,
             std::span<double> y) {
  const double* const columns = basis[0].data();
  const std::size_t stride = basis.space().capacity;
  const auto weights = coefficients.first(basis.count());
  for_each_chunk(std::ssize(y), min_chunk_entries, [&](std::size_t i, std::size_t end) {
    for (; i + 2 * stretch <= end; i += 2 * stretch)
      combine_at<2 * dot_registers>(i, columns, stride, weights, beta, y.data());
    for (; i + simd_width <= end; i += simd_width)
      combine_at<1>(i, columns, stride, weights, beta, y.data());
    for (; i < end; ++i) {
      double sum = beta != 0 ? beta * y[i] : 0;
      for (int j = 0; j < basis.count(); ++j) sum += weights[j] * columns[j * stride + i];
      y[i] = sum;
    }
  });
}

void add_scaled(double alpha, std::span<const double> a, double beta, std::span<const double> b,
                std::span<double> sum) {
  for_each_chunk(std::ssize(sum), min_chunk_doubles, [=](int begin, int end) {
    for (int i = begin; i < end; ++i) sum[i] = alpha * a[i] + beta * b[i];
  });
}

}  // namespace cairn
