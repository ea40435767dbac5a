#include "io/deck/mesh_files.hpp"

#include "core/error.hpp"
#include "io/exodus/solid.hpp"

namespace cairn {
namespace {

/// Runs `work`, and blames the parameter at `path` for an error in a file.
template <class Work>
auto blaming(const std::string& path, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(path, error.place() + ": " + error.cause(), error.remedy());
  }
}

}  // namespace

std::shared_ptr<const Mesh> MeshFiles::load(const std::filesystem::path& file,
                                            const std::vector<std::string>& block_names,
                                            const std::string& group) {
  if (!files_.contains(file)) {
    files_[file] = blaming(group + "/Mesh", [&] { return read_exodus(file); });
  }
  const ExodusMesh& contents = files_[file];
  const auto blocks =
      blaming(group + "/Blocks", [&] { return choose_blocks(contents, block_names); });
  auto& mesh = meshes_[blocks];
  if (!mesh) {
    mesh = std::make_shared<const Mesh>(
        blaming(group + "/Mesh", [&] { return solid_mesh(contents, blocks); }));
  }
  return mesh;
}

}  // namespace cairn
