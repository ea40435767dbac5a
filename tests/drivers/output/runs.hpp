#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/program.hpp"

namespace cairn {

/// Three cubes of 1 kg with an edge of 0.1, at rest on a floor under a gravity of 10, for 400
/// steps.
inline const std::filesystem::path three_cubes = CAIRN_SOURCE_DIR "/inputs/three-cubes.xml";

/// The arguments that run `deck` into `output`. Each of `options` is a flag or a PATH=VALUE.
inline std::vector<std::string> run_arguments(const std::filesystem::path& deck,
                                              const std::filesystem::path& output,
                                              const std::vector<std::string>& options = {}) {
  std::vector<std::string> arguments{"run", deck, "--output", output};
  for (const std::string& option : options) {
    if (!option.starts_with("--")) arguments.emplace_back("--set");
    arguments.push_back(option);
  }
  return arguments;
}

inline nlohmann::json read_summary(const std::filesystem::path& output) {
  return nlohmann::json::parse(read_file(output / "summary.json"));
}

}  // namespace cairn
