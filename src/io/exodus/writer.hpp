#pragma once

#include <filesystem>
#include <string>

#include "mesh/mesh.hpp"

namespace cairn {

/// Writes the mesh as block 1, of HEX8 elements, named `name`. A file at that path is replaced only
/// once the new one is complete. Throws an InputError for a path where no file can be made, and a
/// RunError if the writing fails.
void write_exodus(const std::filesystem::path& file, const Mesh& mesh, const std::string& name);

}  // namespace cairn
