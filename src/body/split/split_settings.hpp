#pragma once

#include <string>

#include "parallel/settings.hpp"

namespace cairn {

/// How a body is split, and solved.
struct SplitSettings {
  std::string name{};  ///< of its group in the deck, for errors
  Partitioner partitioner = Partitioner::multi_jagged;
  double accuracy = 0;  ///< see MultigridSolver
};

}  // namespace cairn
