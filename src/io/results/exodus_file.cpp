#include "io/results/exodus_file.hpp"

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

bool declare_variables(int file, ex_entity_type owner, std::span<const char* const> names) {
  const auto count = static_cast<int>(names.size());
  return ex_put_variable_param(file, owner, count) >= 0 &&
         ex_put_variable_names(file, owner, count, Names(names).pointers()) >= 0;
}

/// All declarations precede the data, which netCDF would move to make room for each later one.
bool declare(int file, const ExodusFrame& frame) {
  constexpr int longest_name = 255;
  std::int64_t cells = 0;
  for (const auto& block : frame.blocks) cells += std::ssize(block.values);
  const auto blocks = static_cast<int>(frame.blocks.size());
  const auto declare_block = [&](const ExodusFrame::Block& block) {
    return ex_put_block(file, EX_ELEM_BLOCK, block.id, std::string(block.type).c_str(),
                        std::ssize(block.values), block.nodes_per_cell, 0, 0,
                        block.radii.empty() ? 0 : 1) >= 0;
  };
  constexpr int variables = ExodusFrame::cell_variables.size();
  std::vector<int> all_have_all(blocks * variables, 1);
  return ex_set_max_name_length(file, longest_name) >= 0 &&
         ex_put_init(file, "Cairn", 3, std::ssize(frame.nodes), cells, blocks, 0, 0) >= 0 &&
         std::ranges::all_of(frame.blocks, declare_block) &&
         declare_variables(file, EX_NODAL, ExodusFrame::node_variables) &&
         declare_variables(file, EX_ELEM_BLOCK, ExodusFrame::cell_variables) &&
         ex_put_truth_table(file, EX_ELEM_BLOCK, blocks, variables, all_have_all.data()) >= 0;
}

bool put_block(int file, const ExodusFrame::Block& block, const std::string& name) {
  if (ex_put_name(file, EX_ELEM_BLOCK, block.id, name.c_str()) < 0 ||
      ex_put_conn(file, EX_ELEM_BLOCK, block.id, block.connectivity.data(), nullptr, nullptr) < 0) {
    return false;
  }
  if (block.radii.empty()) return true;
  Names attributes(std::array{"radius"});
  return ex_put_attr(file, EX_ELEM_BLOCK, block.id, block.radii.data()) >= 0 &&
         ex_put_attr_names(file, EX_ELEM_BLOCK, block.id, attributes.pointers()) >= 0;
}

bool put_mesh(int file, const ExodusFrame& frame, const std::vector<std::string>& group_names) {
  const auto along = [&](int axis) {
    return column(frame.nodes, [axis](const auto& node) { return node.reference[axis]; });
  };
  return ex_put_coord(file, along(0).data(), along(1).data(), along(2).data()) >= 0 &&
         ex_put_coord_names(file, Names(std::array{"x", "y", "z"}).pointers()) >= 0 &&
         std::ranges::all_of(frame.blocks, [&](const ExodusFrame::Block& block) {
           return put_block(file, block, block_name(block, group_names.at(block.group)));
         });
}

/// `step` counts from one. netCDF raises the count of steps on disk only in the closing update.
bool put_picture(int file, int step, double time, const ExodusFrame& frame) {
  const auto put = [&](ex_entity_type owner, int id, int variable,
                       const std::vector<double>& values) {
    return ex_put_var(file, step, owner, variable + 1, id, std::ssize(values), values.data()) >= 0;
  };
  if (ex_put_time(file, step, &time) < 0) return false;
  for (int v = 0; v < std::ssize(ExodusFrame::node_variables); ++v) {
    const auto value_of = [v](const ExodusFrame::Node& node) { return node.values[v]; };
    if (!put(EX_NODAL, 1, v, column(frame.nodes, value_of))) return false;
  }
  for (const ExodusFrame::Block& block : frame.blocks) {
    for (int v = 0; v < std::ssize(ExodusFrame::cell_variables); ++v) {
      const auto value_of = [v](const auto& values) { return values[v]; };
      if (!put(EX_ELEM_BLOCK, block.id, v, column(block.values, value_of))) return false;
    }
  }
  return ex_update(file) >= 0;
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
                       double time, const ExodusFrame& frame)
    : path_(std::move(path)) {
  ex_opts(EX_DEFAULT);  // the library is not to print
  int word = sizeof(double);
  errno = 0;
  id_ = ex_create(draft_of(path_).c_str(), EX_CLOBBER | EX_LARGE_MODEL, &word, &word);
  if (id_ < 0 || !declare(id_, frame) || !put_mesh(id_, frame, group_names) ||
      !put_picture(id_, 1, time, frame) ||
      std::rename(draft_of(path_).c_str(), path_.c_str()) != 0) {
    fail();
  }
  pictures_ = 1;
}

ExodusFile::~ExodusFile() { close(); }

void ExodusFile::add(double time, const ExodusFrame& frame) {
  errno = 0;
  if (!put_picture(id_, pictures_ + 1, time, frame)) fail();
  ++pictures_;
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
