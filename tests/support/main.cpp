#include <gtest/gtest.h>

#include "core/communicator.hpp"
#include "core/runtime.hpp"

int main(int argc, char** argv) {
  const cairn::Runtime runtime(argc, argv);
  // The other ranks print only their failures.
  if (cairn::Communicator().rank() != 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
