#pragma once

#include <filesystem>
#include <vector>

#include "io/exodus/reader.hpp"

namespace cairn {

/// As read_exodus(). But if the file is a piece of a decomposed mesh, such as NAME.g.4.1, it reads
/// all from NAME.g.4.0 to NAME.g.4.3, and joins them.
[[nodiscard]] ExodusMesh read_whole_exodus(const std::filesystem::path& file);

/// One mesh, in which the nodes that have one id are one. Nodes, and the elements of each block,
/// are in the order of their ids, so it does not depend on the cuts. Throws an InputError, whose
/// place is a piece's file, if that does not fit the others.
[[nodiscard]] ExodusMesh join_pieces(const std::vector<ExodusMesh>& pieces);

}  // namespace cairn
