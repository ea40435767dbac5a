#pragma once

#include <filesystem>
#include <string>

#include "mesh/mesh.hpp"

namespace cairn {

/// Writes the mesh with its blocks and sets. `name` is the title, and also that of a lone block
/// that has no name. An Exodus block has one type of element, so each further type in a block goes
/// to a new one, with an id above all others. A file at that path is replaced only once the new one
/// is complete. Throws an InputError for a path where no file can be made, and a RunError if the
/// writing fails.
void write_exodus(const std::filesystem::path& file, const Mesh& mesh, const std::string& name);

}  // namespace cairn
