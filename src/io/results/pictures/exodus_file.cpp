#include "io/results/pictures/exodus_file.hpp"

#include <exodusII.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <span>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "io/results/files.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

// The library returns a negative status for an error.

/// The library takes names as strings that it could change.
class Names {
 public:
  explicit Names(std::span<const char* const> names) : texts_(names.begin(), names.end()) {}

  [[nodiscard]] char** pointers() {
    pointers_.clear();
    for (std::string& text : texts_) pointers_.push_back(text.data());
    return pointers_.data();
  }

 private:
  std::vector<std::string> texts_;
  std::vector<char*> pointers_;
};

template <class Items, class Function>
std::vector<double> column(const Items& items, const Function& value_of) {
  std::vector<double> values(items.size());
  std::transform(items.begin(), items.end(), values.begin(), value_of);
  return values;
}

std::string block_name(const ExodusFrame::Block& block, const std::string& group_name) {
  std::string name = layout::safe_stem(group_name, block.group) + '_';
  for (const char c : block.type) name += static_cast<char>(std::tolower(c));
  return name;
}

bool has_radii(const ExodusFrame::Block& block) { return block.nodes_per_cell == 1; }

bool declare_variables(int file, ex_entity_type owner, std::span<const char* const> names) {
  const auto count = static_cast<int>(names.size());
  return ex_put_variable_param(file, owner, count) >= 0 &&
         ex_put_variable_names(file, owner, count, Names(names).pointers()) >= 0;
}

/// All declarations precede the data, which netCDF would move to make room for each later one.
bool declare(int file, const ExodusSizes& sizes) {
  constexpr int longest_name = 255;
  std::int64_t cells = 0;
  for (const auto& block : sizes.blocks) cells += block.cells;
  const auto blocks = static_cast<int>(sizes.blocks.size());
  const auto declare_block = [&](const ExodusSizes::Block& block) {
    return ex_put_block(file, EX_ELEM_BLOCK, block.kind.id, std::string(block.kind.type).c_str(),
                        block.cells, block.kind.nodes_per_cell, 0, 0,
                        has_radii(block.kind) ? 1 : 0) >= 0;
  };
  const int variables =
      static_cast<int>(ExodusFrame::cell_variables.size()) - (sizes.may_yield ? 0 : 1);
  std::vector<int> all_have_all(blocks * variables, 1);
  return ex_set_max_name_length(file, longest_name) >= 0 &&
         ex_put_init(file, "Cairn", 3, sizes.nodes, cells, blocks, 0, 0) >= 0 &&
         std::ranges::all_of(sizes.blocks, declare_block) &&
         declare_variables(file, EX_NODAL, ExodusFrame::node_variables) &&
         declare_variables(file, EX_ELEM_BLOCK,
                           std::span(ExodusFrame::cell_variables).first(variables)) &&
         ex_put_truth_table(file, EX_ELEM_BLOCK, blocks, variables, all_have_all.data()) >= 0;
}

bool put_names(int file, const ExodusSizes& sizes, const std::vector<std::string>& group_names) {
  Names attributes(std::array{"radius"});
  const auto name_block = [&](const ExodusSizes::Block& block) {
    const int id = block.kind.id;
    const std::string name = block_name(block.kind, group_names.at(block.kind.group));
    return ex_put_name(file, EX_ELEM_BLOCK, id, name.c_str()) >= 0 &&
           (!has_radii(block.kind) ||
            ex_put_attr_names(file, EX_ELEM_BLOCK, id, attributes.pointers()) >= 0);
  };
  return ex_put_coord_names(file, Names(std::array{"x", "y", "z"}).pointers()) >= 0 &&
         std::ranges::all_of(sizes.blocks, name_block);
}

// Below, `before` counts the nodes or the block's cells of the earlier runs. The library counts
// those, and the steps, from one.

bool put_coordinates(int file, long long before, const ExodusFrame& frame) {
  const auto along = [&](int axis) {
    return column(frame.nodes, [axis](const auto& node) { return node.reference[axis]; });
  };
  return ex_put_partial_coord(file, before + 1, std::ssize(frame.nodes), along(0).data(),
                              along(1).data(), along(2).data()) >= 0;
}

bool put_cells(int file, long long before, long long nodes_before,
               const ExodusFrame::Block& block) {
  std::vector<int> connectivity = block.connectivity;
  for (int& node : connectivity) node += static_cast<int>(nodes_before);
  const auto count = std::ssize(block.values);
  return ex_put_n_elem_conn(file, block.id, before + 1, count, connectivity.data()) >= 0 &&
         (!has_radii(block) || ex_put_partial_attr(file, EX_ELEM_BLOCK, block.id, before + 1, count,
                                                   block.radii.data()) >= 0);
}

/// values_of(item) has each variable of a node or a cell.
template <class Items, class ValuesOf>
bool put_variables(int file, int step, ex_entity_type owner, int id, long long before,
                   const Items& items, const ValuesOf& values_of) {
  int declared = 0;
  if (ex_get_variable_param(file, owner, &declared) < 0) return false;
  for (int v = 0; v < std::min<int>(declared, std::ssize(values_of(items.front()))); ++v) {
    const auto values = column(items, [&](const auto& item) { return values_of(item)[v]; });
    if (ex_put_partial_var(file, step, owner, v + 1, id, before + 1, std::ssize(values),
                           values.data()) < 0) {
      return false;
    }
  }
  return true;
}

/// Negative if it cannot be opened.
int open_file(const std::filesystem::path& path, int mode) {
  ex_opts(EX_DEFAULT);  // the library is not to print
  int word = sizeof(double);
  float version = 0;
  return ex_open(path.c_str(), mode, &word, &word, &version);
}

/// Closing a file counts a picture that is half written, and the library cannot take one back. The
/// count is the big-endian word after a classic netCDF file's magic number.
void set_picture_count(const std::filesystem::path& file, int count) {
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  stream.seekp(4);
  for (const int shift : {24, 16, 8, 0}) stream.put(static_cast<char>(count >> shift));
}

std::filesystem::path draft_of(std::filesystem::path file) { return file += draft_suffix; }

}  // namespace

ExodusFile::ExodusFile(std::filesystem::path path, const std::vector<std::string>& group_names,
                       const ExodusSizes& sizes)
    : path_(std::move(path)), node_count_(sizes.nodes) {
  ex_opts(EX_DEFAULT);  // the library is not to print
  int word = sizeof(double);
  errno = 0;
  id_ = ex_create(draft_of(path_).c_str(), EX_CLOBBER | EX_LARGE_MODEL, &word, &word);
  if (id_ < 0 || !declare(id_, sizes) || !put_names(id_, sizes, group_names)) fail();
}

ExodusFile::ExodusFile(std::filesystem::path path) : path_(std::move(path)) {
  errno = 0;
  id_ = open_file(path_, EX_WRITE);
  if (id_ < 0) fail();
  pictures_ = static_cast<int>(ex_inquire_int(id_, EX_INQ_TIME));
  node_count_ = ex_inquire_int(id_, EX_INQ_NODES);
}

ExodusFile::~ExodusFile() { close(); }

bool ExodusFile::rewind(const std::filesystem::path& path, double time) {
  const int file = open_file(path, EX_READ);
  if (file < 0) {
    throw RunError(fmt::format("cannot read {}. Remove it, and restart again.", path.string()));
  }
  std::vector<double> times(std::max<std::int64_t>(ex_inquire_int(file, EX_INQ_TIME), 0));
  if (!times.empty()) ex_get_all_times(file, times.data());
  ex_close(file);
  // A kill can leave a picture counted whose time is not yet written, and reads as zero.
  std::size_t kept = 0;
  while (kept < times.size() && times[kept] <= time && (kept == 0 || times[kept] > times[kept - 1]))
    ++kept;
  if (kept > 0) set_picture_count(path, static_cast<int>(kept));
  return kept > 0;
}

void ExodusFile::add(const ExodusFrame& frame) {
  if (frame.nodes.empty() && frame.blocks.empty()) return;
  errno = 0;
  const int step = pictures_ + 1;
  const auto put_block = [&](const ExodusFrame::Block& block) {
    const long long before = cells_done_[block.id];
    cells_done_[block.id] += std::ssize(block.values);
    return (step > 1 || put_cells(id_, before, nodes_done_, block)) &&
           put_variables(id_, step, EX_ELEM_BLOCK, block.id, before, block.values, std::identity());
  };
  const auto put_nodes = [&] {
    return (step > 1 || put_coordinates(id_, nodes_done_, frame)) &&
           put_variables(id_, step, EX_NODAL, 1, nodes_done_, frame.nodes,
                         std::mem_fn(&ExodusFrame::Node::values));
  };
  if ((!frame.nodes.empty() && !put_nodes()) || !std::ranges::all_of(frame.blocks, put_block))
    fail();
  nodes_done_ += std::ssize(frame.nodes);
}

void ExodusFile::end_picture(double time) {
  errno = 0;
  if (ex_put_time(id_, pictures_ + 1, &time) < 0 || ex_update(id_) < 0 ||
      (pictures_ == 0 && std::rename(draft_of(path_).c_str(), path_.c_str()) != 0)) {
    fail();
  }
  ++pictures_;
  nodes_done_ = 0;
  cells_done_.clear();
}

void ExodusFile::close() {
  if (id_ >= 0) ex_close(std::exchange(id_, -1));
}

void ExodusFile::fail() {
  const std::string reason =
      errno != 0 ? std::generic_category().message(errno) : "the Exodus library refused it";
  close();
  if (pictures_ > 0) set_picture_count(path_, pictures_);
  std::error_code ignored;
  std::filesystem::remove(draft_of(path_), ignored);
  throw RunError(
      fmt::format("cannot write {}: {}. Make room, or choose another folder with --output.",
                  path_.string(), reason));
}

}  // namespace cairn
