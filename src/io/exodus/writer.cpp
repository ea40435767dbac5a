#include "io/exodus/writer.hpp"

#include <exodusII.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <system_error>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "io/exodus/element_types.hpp"

namespace cairn {
namespace {

/// Elements of one type.
struct Block {
  Label label;
  ElementType type = ElementType::hex8;
  std::vector<int> elements{};
};

std::vector<Block> blocks_of(const Mesh& mesh, const std::string& name) {
  std::vector<Label> labels = mesh.blocks;
  if (labels.empty()) labels.push_back({.id = 1});
  if (labels.size() == 1 && labels[0].name.empty()) labels[0].name = name;
  std::vector<std::map<ElementType, std::vector<int>>> members(labels.size());
  for (int e = 0; e < std::ssize(mesh.elements); ++e) {
    const Element& element = mesh.elements[e];
    members.at(mesh.blocks.empty() ? 0 : element.block)[element.type].push_back(e);
  }

  long long last_id = std::ranges::max(labels, {}, &Label::id).id;
  std::vector<Block> blocks;
  for (std::size_t b = 0; b < labels.size(); ++b) {
    if (members[b].empty()) blocks.push_back({labels[b]});
    for (const auto& [type, elements] : members[b]) {
      Label label = labels[b];
      if (type != members[b].begin()->first) {
        label.id = ++last_id;
        if (!label.name.empty()) label.name += std::string("_") + exodus_name(type);
      }
      blocks.push_back({label, type, elements});
    }
  }
  return blocks;
}

std::vector<Label> all_labels(const Mesh& mesh, const std::vector<Block>& blocks) {
  std::vector<Label> labels;
  labels.reserve(blocks.size() + mesh.side_sets.size() + mesh.node_sets.size());
  for (const Block& block : blocks) labels.push_back(block.label);
  for (const SideSet& set : mesh.side_sets) labels.push_back(set.label);
  for (const NodeSet& set : mesh.node_sets) labels.push_back(set.label);
  return labels;
}

/// Only netCDF-4 holds ids of 64 bits, and fewer programs read it.
int container_for(const std::vector<Label>& labels) {
  const auto is_long = [](const Label& label) { return !std::in_range<int>(label.id); };
  return std::ranges::any_of(labels, is_long)
             ? EX_NETCDF4 | EX_NOCLASSIC | EX_IDS_INT64_DB | EX_IDS_INT64_API
             : EX_LARGE_MODEL;
}

int name_length_for(const std::vector<Label>& labels) {
  constexpr std::size_t longest = 255;
  std::size_t length = MAX_STR_LENGTH;
  for (const Label& label : labels) length = std::max(length, label.name.size());
  return static_cast<int>(std::min(length, longest));
}

// The library returns a negative status for an error.

bool put_nodes(int file, const Mesh& mesh) {
  std::array<std::vector<double>, 3> axes;
  for (const Vec3& node : mesh.nodes) {
    for (int axis = 0; axis < 3; ++axis) axes[axis].push_back(node[axis]);
  }
  std::array<std::string, 3> names{"x", "y", "z"};
  std::array pointers{names[0].data(), names[1].data(), names[2].data()};
  return ex_put_coord(file, axes[0].data(), axes[1].data(), axes[2].data()) >= 0 &&
         ex_put_coord_names(file, pointers.data()) >= 0;
}

bool put_block(int file, const Mesh& mesh, const Block& block) {
  std::vector<int> from_one;
  for (const int element : block.elements) {
    for (const int node : mesh.elements[element]) from_one.push_back(node + 1);
  }
  const long long id = block.label.id;
  return ex_put_block(file, EX_ELEM_BLOCK, id, exodus_name(block.type), std::ssize(block.elements),
                      node_count(block.type), 0, 0, 0) >= 0 &&
         ex_put_name(file, EX_ELEM_BLOCK, id, block.label.name.c_str()) >= 0 &&
         (from_one.empty() ||
          ex_put_conn(file, EX_ELEM_BLOCK, id, from_one.data(), nullptr, nullptr) >= 0);
}

bool put_set(int file, ex_entity_type type, const Label& label, const std::vector<int>& members,
             const int* sides) {
  return ex_put_set_param(file, type, label.id, std::ssize(members), 0) >= 0 &&
         ex_put_name(file, type, label.id, label.name.c_str()) >= 0 &&
         (members.empty() || ex_put_set(file, type, label.id, members.data(), sides) >= 0);
}

bool put_side_sets(int file, const Mesh& mesh, const std::vector<Block>& blocks) {
  std::vector<int> in_file(mesh.elements.size());
  int count = 0;
  for (const Block& block : blocks) {
    for (const int element : block.elements) in_file[element] = ++count;
  }
  return std::ranges::all_of(mesh.side_sets, [&](const SideSet& set) {
    std::vector<int> elements;
    std::vector<int> sides;
    for (const Side& side : set.sides) {
      elements.push_back(in_file.at(side.element));
      sides.push_back(side.face + 1);
    }
    return put_set(file, EX_SIDE_SET, set.label, elements, sides.data());
  });
}

bool put_node_sets(int file, const Mesh& mesh) {
  return std::ranges::all_of(mesh.node_sets, [&](const NodeSet& set) {
    std::vector<int> from_one = set.nodes;
    for (int& node : from_one) ++node;
    return put_set(file, EX_NODE_SET, set.label, from_one, nullptr);
  });
}

bool put_mesh(int file, const Mesh& mesh, const std::vector<Block>& blocks,
              const std::string& title) {
  return ex_put_init(file, title.c_str(), 3, std::ssize(mesh.nodes), std::ssize(mesh.elements),
                     std::ssize(blocks), std::ssize(mesh.node_sets),
                     std::ssize(mesh.side_sets)) >= 0 &&
         std::ranges::all_of(blocks,
                             [&](const Block& block) { return put_block(file, mesh, block); }) &&
         put_side_sets(file, mesh, blocks) && put_node_sets(file, mesh) && put_nodes(file, mesh);
}

/// Where the file is to be, past any symbolic links.
std::filesystem::path destination(const std::filesystem::path& file) {
  std::error_code error;
  auto target = weakly_canonical(std::filesystem::current_path() / file, error);
  if (error) throw InputError(file, "cannot write here: " + error.message(), "Check the path");
  if (exists(target) && !is_regular_file(target)) {
    throw InputError(file, "this is a folder or a device", "Give the name of a file to write");
  }
  return target;
}

}  // namespace

void write_exodus(const std::filesystem::path& file, const Mesh& mesh, const std::string& name) {
  const auto target = destination(file);
  const auto draft = target.parent_path() / (".cairn-" + std::to_string(getpid()) + ".exo");
  ex_opts(EX_DEFAULT);  // the library is not to print
  int word = sizeof(double);
  const std::vector<Block> blocks = blocks_of(mesh, name);
  const std::vector<Label> labels = all_labels(mesh, blocks);
  const int id = ex_create(draft.c_str(), EX_CLOBBER | container_for(labels), &word, &word);
  if (id < 0) {
    throw InputError(file, "cannot write here: " + std::generic_category().message(errno),
                     "Check that the folder exists and that you may write in it");
  }
  ex_set_max_name_length(id, name_length_for(labels));
  const bool written = put_mesh(id, mesh, blocks, name);
  const bool complete = ex_close(id) >= 0 && written;
  std::error_code error;
  if (complete) rename(draft, target, error);
  if (!complete || error) {
    remove(draft, error);
    throw RunError(file.string() + ": the writing failed. Check that the disk has room.");
  }
}

}  // namespace cairn
