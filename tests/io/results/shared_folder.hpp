#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "core/communicator.hpp"
#include "support/scratch.hpp"

namespace cairn {

/// Gives a test one empty folder that all ranks share.
class SharedFolderTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = scratch.path();
    ranks.broadcast(name, 0);
    root = name;
  }

  void TearDown() override { wait_for_all(); }

  void wait_for_all() const { MPI_Barrier(ranks.handle()); }

  /// Writes a file under `root`, once all ranks are ready for it.
  void put(const std::filesystem::path& name, std::string_view bytes) {
    wait_for_all();
    if (ranks.rank() == 0) {
      std::filesystem::create_directories((root / name).parent_path());
      scratch.write(name, bytes);
    }
    wait_for_all();
  }

  Communicator ranks;
  Scratch scratch;
  std::filesystem::path root;
};

}  // namespace cairn
