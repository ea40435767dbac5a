#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace cairn {

/// Reads a table with a row for each body. If it has a column `group`, only the rows of `group`
/// count. Throws an InputError whose place is the file, with the line.
[[nodiscard]] std::vector<Placement> read_placements(const std::filesystem::path& file,
                                                     const std::string& group);

/// The same, from the bytes of a file. `file` is for the messages.
[[nodiscard]] std::vector<Placement> parse_placements(std::string bytes, const std::string& file,
                                                      const std::string& group);

}  // namespace cairn
