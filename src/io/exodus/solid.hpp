#pragma once

#include <string>
#include <vector>

#include "io/exodus/reader.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// The blocks that have these names, in any letter case, or these ids, in the order of the file.
/// No names choose all blocks. Throws an InputError, whose place is the file, for an unknown name.
[[nodiscard]] std::vector<const ExodusBlock*> choose_blocks(const ExodusMesh& mesh,
                                                            const std::vector<std::string>& names);

/// The elements of some of the blocks, on the nodes that they use. Empty blocks are dropped. Every
/// set is kept, with each of its sides or nodes that is in these blocks, once. Throws an
/// InputError, whose place is the file, unless they are sound solid elements of a whole mesh in
/// three dimensions.
[[nodiscard]] Mesh solid_mesh(const ExodusMesh& mesh,
                              const std::vector<const ExodusBlock*>& blocks);

}  // namespace cairn
