#include "body/elements/compliance/symmetric_blocks.hpp"

#include <algorithm>
#include <array>

#include "core/simd/simd.hpp"
#include "core/threads.hpp"

namespace cairn {
namespace {

/// The vectors that share one pass over the matrix. They and their products stay in the cache.
constexpr int vectors_per_pass = 8;

}  // namespace

void SymmetricBlocks::append(std::span<const Mat3> row) {
  const int length = pack_count(3 * diagonal_.size()) * simd_width;
  std::vector<double>& strip = strips_.emplace_back(3 * length);
  for (int column = 0; column < size(); ++column) {
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::copy(row[column][axis].components, &strip[axis * length + 3 * column]);
    }
  }
  diagonal_.push_back(0.5 * (row.back() + transposed(row.back())));
}

void SymmetricBlocks::keep(std::span<const int> kept) {
  SymmetricBlocks rest;
  std::vector<Mat3> row;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    row.clear();
    for (const int column : kept.first(i + 1)) row.push_back((*this)(kept[i], column));
    strips_[kept[i]] = std::vector<double>();  // so that the memory does not double
    rest.append(row);
  }
  *this = std::move(rest);
}

std::size_t SymmetricBlocks::vector_length() const {
  return pack_count(diagonal_.size()) * simd_width;
}

/// For the strip S of a row i, yᵢ += S x and y += Sᵀ xᵢ.
template <int Count>
void SymmetricBlocks::multiply_strip(int row, const Vec3* vectors, Vec3* products) const {
  const std::size_t stride = vector_length();
  const double* strip = strips_[row].data();
  const std::size_t length = strips_[row].size() / 3;
  const double* x = flat_view({vectors, Count * stride}).data();
  double* y = flat({products, Count * stride}).data();

  std::array<Vec3, Count> own;
  for (int v = 0; v < Count; ++v) own[v] = vectors[v * stride + row];
  std::array<std::array<SimdDouble, 3>, Count> sums{};
  for (std::size_t k = 0; k < length; k += simd_width) {
    const std::array lines{load_lanes(strip + k), load_lanes(strip + length + k),
                           load_lanes(strip + 2 * length + k)};
    for (int v = 0; v < Count; ++v) {
      const std::size_t at = 3 * v * stride + k;
      const SimdDouble given = load_lanes(x + at);
      SimdDouble mirrored = load_lanes(y + at);
      for (int axis = 0; axis < 3; ++axis) {
        sums[v][axis] += lines[axis] * given;
        mirrored += lines[axis] * own[v][axis];
      }
      store_lanes(y + at, mirrored);
    }
  }
  for (int v = 0; v < Count; ++v) {
    products[v * stride + row] +=
        diagonal_[row] * own[v] + Vec3{sum_of(sums[v][0]), sum_of(sums[v][1]), sum_of(sums[v][2])};
  }
}

void SymmetricBlocks::multiply(std::span<const int> used, std::span<const Vec3> vectors,
                               std::span<Vec3> products) const {
  if (used.empty()) return;
  const std::size_t stride = vector_length();
  const auto count = static_cast<int>(vectors.size() / stride);
  for_each_index((count + vectors_per_pass - 1) / vectors_per_pass, 2, [&](int pass) {
    const int end = std::min(count, (pass + 1) * vectors_per_pass);
    for (const int row : used) {
      int v = pass * vectors_per_pass;
      for (; v + 1 < end; v += 2)
        multiply_strip<2>(row, &vectors[v * stride], &products[v * stride]);
      if (v < end) multiply_strip<1>(row, &vectors[v * stride], &products[v * stride]);
    }
  });
}

}  // namespace cairn
