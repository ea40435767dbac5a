#include "core/algebra/gauss_jordan.hpp"

#include <gtest/gtest.h>

namespace cairn::this_file {
namespace {

TEST(GaussJordan, InvertsHilbertsMatrixInACornerOfALargerOne) {
  std::array<std::array<double, 4>, 4> matrix{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) matrix[i][j] = 1.0 / (1 + i + j);
  }
  ASSERT_TRUE(invert_definite(matrix, 3));
  constexpr std::array<double, 16> inverse{9, -36, 30, 0, -36, 192, -180, 0, 30, -180, 180};
  for (int i = 0; i < 16; ++i) EXPECT_NEAR(matrix[i / 4][i % 4], inverse[i], 1e-11) << i;
}

TEST(GaussJordan, TellsAnIndefiniteMatrixWithAPositiveDiagonal) {
  std::array<std::array<double, 2>, 2> matrix{{{1, 2}, {2, 1}}};
  EXPECT_FALSE(invert_definite(matrix));
}

}  // namespace
}  // namespace cairn::this_file
