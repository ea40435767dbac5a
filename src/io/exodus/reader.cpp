#include "io/exodus/reader.hpp"

#include <exodusII.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/exodus/container.hpp"
#include "mesh/defects.hpp"

namespace cairn {
namespace {

constexpr int longest_name = 255;
constexpr int most_nodes_per_element = 1000;

/// An open Exodus file, whose integers are read as 64 bits and whose reals as doubles.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : file_(file) {
    require_whole_netcdf_file(file);
    ex_opts(EX_DEFAULT);  // the library is not to print
    int wanted_word = sizeof(double);
    int stored_word = 0;
    float version = 0;
    id_ = ex_open(absolute(file).c_str(), EX_READ | EX_ALL_INT64_API, &wanted_word, &stored_word,
                  &version);
    if (id_ < 0) refuse("this netCDF file is not an Exodus file, or is damaged");
    ex_set_max_name_length(id_, longest_name);
  }
  ~Reader() { ex_close(id_); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  [[nodiscard]] ExodusMesh mesh() const {
    const ex_init_params sizes = read_sizes();
    return {.file = file_,
            .dimensions = static_cast<int>(sizes.num_dim),
            .nodes = read_nodes(sizes),
            .blocks = read_blocks(sizes),
            .side_sets = sizes.num_side_sets,
            .node_sets = sizes.num_node_sets,
            .pieces = read_pieces()};
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(file_, cause, "Export the mesh again, as Exodus II");
  }

  void check(int status, const std::string& what) const {
    if (status < 0) refuse("the file is damaged: cannot read " + what);
  }

  [[nodiscard]] ex_init_params read_sizes() const {
    ex_init_params sizes{};
    check(ex_get_init_ext(id_, &sizes), "its sizes");
    if (sizes.num_dim > 3) refuse(fmt::format("the mesh has {} dimensions", sizes.num_dim));
    if (std::max({sizes.num_nodes, sizes.num_elem, sizes.num_elem_blk}) > largest_mesh) {
      throw InputError(file_, fmt::format("the mesh has over {} nodes or elements", largest_mesh),
                       "Use a coarser mesh, or put its bodies in several files");
    }
    return sizes;
  }

  [[nodiscard]] std::vector<Vec3> read_nodes(const ex_init_params& sizes) const {
    if (sizes.num_nodes == 0) return {};
    std::vector<double> x(sizes.num_nodes);
    std::vector<double> y(x.size());
    std::vector<double> z(x.size());
    check(ex_get_coord(id_, x.data(), y.data(), z.data()), "the coordinates");
    std::vector<Vec3> nodes(x.size());
    for (std::size_t n = 0; n < nodes.size(); ++n) nodes[n] = {x[n], y[n], z[n]};
    return nodes;
  }

  [[nodiscard]] std::vector<ExodusBlock> read_blocks(const ex_init_params& sizes) const {
    std::vector<std::int64_t> block_ids(sizes.num_elem_blk);
    std::vector<std::int64_t> element_ids(sizes.num_elem);
    if (!block_ids.empty()) check(ex_get_ids(id_, EX_ELEM_BLOCK, block_ids.data()), "the blocks");
    if (!element_ids.empty()) {
      check(ex_get_id_map(id_, EX_ELEM_MAP, element_ids.data()), "the ids of the elements");
    }
    std::vector<ExodusBlock> blocks;
    std::span<const std::int64_t> unread_ids = element_ids;
    for (const std::int64_t id : block_ids) {
      if (std::ranges::find(blocks, id, &ExodusBlock::id) != blocks.end()) {
        refuse(fmt::format("two blocks have the id {}", id));
      }
      ExodusBlock& block = blocks.emplace_back(read_block(id, unread_ids));
      block.connectivity = read_connectivity(block, sizes.num_nodes);
      unread_ids = unread_ids.subspan(block.element_ids.size());
    }
    if (!unread_ids.empty()) refuse("the file is damaged: some elements are in no block");
    return blocks;
  }

  /// All of a block but its connectivity. Its elements have the first of `element_ids`.
  [[nodiscard]] ExodusBlock read_block(std::int64_t id,
                                       std::span<const std::int64_t> element_ids) const {
    ex_block header{};
    header.id = id;
    header.type = EX_ELEM_BLOCK;
    check(ex_get_block_param(id_, &header), fmt::format("block {}", id));
    if (header.num_entry > std::ssize(element_ids)) {
      refuse(fmt::format("the file is damaged: block {} has more elements than the mesh", id));
    }
    std::array<char, longest_name + 1> name{};
    ex_get_name(id_, EX_ELEM_BLOCK, id, name.data());  // a file need not have names
    return {.id = id,
            .name = name.data(),
            .type = header.topology,
            .nodes_per_element = static_cast<int>(header.num_nodes_per_entry),
            .element_ids{element_ids.begin(), element_ids.begin() + header.num_entry},
            .connectivity{}};
  }

  [[nodiscard]] std::vector<int> read_connectivity(const ExodusBlock& block,
                                                   std::int64_t nodes) const {
    if (block.element_ids.empty() || block.is("nsided") || block.is("nfaced")) return {};
    if (block.nodes_per_element < 1 || block.nodes_per_element > most_nodes_per_element) {
      refuse(fmt::format("{} has {} nodes an element", block.label(), block.nodes_per_element));
    }
    std::vector<std::int64_t> from_one(block.element_ids.size() * block.nodes_per_element);
    check(ex_get_conn(id_, EX_ELEM_BLOCK, block.id, from_one.data(), nullptr, nullptr),
          "the elements of " + block.label());
    std::vector<int> from_zero(from_one.size());
    for (std::size_t i = 0; i < from_one.size(); ++i) {
      if (from_one[i] < 1 || from_one[i] > nodes) {
        refuse(fmt::format("element {} of {} uses node {}, but the nodes are 1 to {}",
                           block.element_ids[i / block.nodes_per_element], block.label(),
                           from_one[i], nodes));
      }
      from_zero[i] = static_cast<int>(from_one[i] - 1);
    }
    return from_zero;
  }

  [[nodiscard]] int read_pieces() const {
    int pieces = 1;
    int pieces_in_file = 1;
    std::array<char, 2> layout{};  // "p" for one piece, "s" for the plan of all
    const int status = ex_get_init_info(id_, &pieces, &pieces_in_file, layout.data());
    return status >= 0 && layout[0] == 'p' ? pieces : 1;
  }

  std::filesystem::path file_;
  int id_ = -1;
};

}  // namespace

bool ExodusBlock::is(std::string_view family) const { return lower_case(type).starts_with(family); }

std::string ExodusBlock::label() const {
  return name.empty() ? fmt::format("block {}", id)
                      : fmt::format("block {} ({})", id, in_quotes(name));
}

ExodusMesh read_exodus(const std::filesystem::path& file) { return Reader(file).mesh(); }

}  // namespace cairn
