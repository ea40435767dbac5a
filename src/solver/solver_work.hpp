#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cairn {

enum class SolverStage : std::uint8_t {
  start,      ///< judging the guesses
  sweeps,     ///< PQN's sweeps
  newton,     ///< its Newton steps with the diagonal as their preconditioner
  direct,     ///< those with a factorisation
  fallback,   ///< Gauss–Seidel, where those failed
  reference,  ///< any method but the default
  overlap,    ///< all that it took to remove overlap
  multigrid   ///< Newton steps on split bodies, whose products are cycles
};

/// Where the solver's work went.
struct SolverWork {
  static constexpr std::array<std::string_view, 8> stage_names{
      "start", "sweeps", "newton", "direct", "fallback", "reference", "overlap", "multigrid"};

  struct Stage {
    long long products = 0;  ///< with W; a sweep counts as one
    double seconds = 0;
  };

  [[nodiscard]] Stage& operator[](SolverStage stage) { return stages[static_cast<int>(stage)]; }

  SolverWork& operator+=(const SolverWork& more) {
    for (std::size_t s = 0; s < stages.size(); ++s) {
      stages[s].products += more.stages[s].products;
      stages[s].seconds += more.stages[s].seconds;
    }
    return *this;
  }

  std::array<Stage, stage_names.size()> stages{};
};

}  // namespace cairn
