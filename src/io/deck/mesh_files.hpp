#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/exodus/reader.hpp"
#include "mesh/mesh.hpp"

namespace cairn {

/// The meshes of a deck. Each file is read once, and groups that use the same blocks share a mesh.
class MeshFiles {
 public:
  /// The place of an InputError is the parameter Mesh or Blocks under `group`, which is a path.
  [[nodiscard]] std::shared_ptr<const Mesh> load(const std::filesystem::path& file,
                                                 const std::vector<std::string>& block_names,
                                                 const std::string& group);

 private:
  std::map<std::filesystem::path, ExodusMesh> files_;
  std::map<std::vector<const ExodusBlock*>, std::shared_ptr<const Mesh>> meshes_;
};

}  // namespace cairn
