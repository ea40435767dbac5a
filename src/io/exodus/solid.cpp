#include "io/exodus/solid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/names.hpp"
#include "mesh/defects.hpp"

namespace cairn {
namespace {

bool answers_to(const ExodusBlock& block, const std::string& name) {
  return lower_case(block.name) == lower_case(name) || std::to_string(block.id) == name;
}

void require_block(const ExodusMesh& mesh, const std::string& name) {
  std::vector<std::string> known;
  for (const ExodusBlock& block : mesh.blocks) {
    if (answers_to(block, name)) return;
    if (!block.name.empty()) known.push_back(block.name);
    known.push_back(std::to_string(block.id));
  }
  throw InputError(mesh.file, "the mesh has no block " + in_quotes(name),
                   known.empty() ? "Put the elements in blocks" : suggest_name(name, known));
}

void require_whole_solid(const ExodusMesh& mesh) {
  if (mesh.dimensions != 3) {
    throw InputError(mesh.file, fmt::format("the mesh is {}-D", mesh.dimensions),
                     "Extrude it into a 3-D mesh of hexahedra");
  }
  if (mesh.pieces > 1) {
    throw InputError(
        mesh.file, fmt::format("this is one of the {} pieces of a decomposed mesh", mesh.pieces),
        "Give the whole mesh, which SEACAS's epu can join from them: Cairn divides it itself");
  }
}

void require_hexahedra(const ExodusMesh& mesh, const ExodusBlock& block) {
  if (block.element_ids.empty() || (block.is("hex") && block.nodes_per_element == 8)) return;
  throw InputError(
      mesh.file,
      fmt::format("{} has {} elements of {} nodes, and this version simulates only HEX8",
                  block.label(), in_quotes(block.type), block.nodes_per_element),
      "Remesh it with HEX8, or leave it out by naming the others in Blocks");
}

/// Such as "element 7 of block 2", for an index that counts through `blocks`.
std::string element_label(const std::vector<const ExodusBlock*>& blocks, std::size_t index) {
  auto block = blocks.begin();
  for (; index >= (*block)->element_ids.size(); ++block) index -= (*block)->element_ids.size();
  return fmt::format("element {} of {}", (*block)->element_ids[index], (*block)->label());
}

Mesh gather_hexahedra(const ExodusMesh& mesh, const std::vector<const ExodusBlock*>& blocks) {
  constexpr int unused = -1;
  std::vector<int> new_numbers(mesh.nodes.size(), unused);
  Mesh solid;
  for (const ExodusBlock* block : blocks) {
    for (std::size_t i = 0; i < block->connectivity.size(); ++i) {
      const int node = block->connectivity[i];
      if (new_numbers[node] == unused) {
        new_numbers[node] = static_cast<int>(solid.nodes.size());
        solid.nodes.push_back(mesh.nodes[node]);
      }
      if (i % 8 == 0) solid.elements.emplace_back();
      solid.elements.back()[i % 8] = new_numbers[node];
    }
  }
  return solid;
}

}  // namespace

std::vector<const ExodusBlock*> choose_blocks(const ExodusMesh& mesh,
                                              const std::vector<std::string>& names) {
  for (const std::string& name : names) require_block(mesh, name);
  std::vector<const ExodusBlock*> chosen;
  for (const ExodusBlock& block : mesh.blocks) {
    const auto means_block = [&](const std::string& name) { return answers_to(block, name); };
    if (names.empty() || std::ranges::any_of(names, means_block)) chosen.push_back(&block);
  }
  return chosen;
}

Mesh solid_mesh(const ExodusMesh& mesh, const std::vector<const ExodusBlock*>& blocks) {
  require_whole_solid(mesh);
  for (const ExodusBlock* block : blocks) require_hexahedra(mesh, *block);
  Mesh solid = gather_hexahedra(mesh, blocks);
  if (solid.elements.empty()) {
    throw InputError(mesh.file, "the blocks in use have no elements",
                     "Export the mesh with its elements in blocks, and name those");
  }
  if (const auto defect = first_defect(solid)) {
    throw InputError(mesh.file, element_label(blocks, defect->element) + " " + defect->fault,
                     defect->remedy);
  }
  return solid;
}

}  // namespace cairn
