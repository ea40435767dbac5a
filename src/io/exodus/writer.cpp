#include "io/exodus/writer.hpp"

#include <exodusII.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

#include "core/error.hpp"

namespace cairn {
namespace {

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

bool put_mesh(int file, const Mesh& mesh, const std::string& name) {
  constexpr int block = 1;
  std::vector<int> from_one;
  for (const Element& element : mesh.elements) {
    for (const int node : element) from_one.push_back(node + 1);
  }
  const auto elements = std::ssize(mesh.elements);
  return ex_put_init(file, name.c_str(), 3, std::ssize(mesh.nodes), elements, 1, 0, 0) >= 0 &&
         ex_put_block(file, EX_ELEM_BLOCK, block, "HEX8", elements, 8, 0, 0, 0) >= 0 &&
         ex_put_name(file, EX_ELEM_BLOCK, block, name.c_str()) >= 0 &&
         ex_put_conn(file, EX_ELEM_BLOCK, block, from_one.data(), nullptr, nullptr) >= 0 &&
         put_nodes(file, mesh);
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
  const int id = ex_create(draft.c_str(), EX_CLOBBER | EX_LARGE_MODEL, &word, &word);
  if (id < 0) {
    throw InputError(file, "cannot write here: " + std::generic_category().message(errno),
                     "Check that the folder exists and that you may write in it");
  }
  const bool written = put_mesh(id, mesh, name);
  const bool complete = ex_close(id) >= 0 && written;
  std::error_code error;
  if (complete) rename(draft, target, error);
  if (!complete || error) {
    remove(draft, error);
    throw RunError(file.string() + ": the writing failed. Check that the disk has room.");
  }
}

}  // namespace cairn
