#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "geometry/facets.hpp"
#include "io/exodus/reader.hpp"
#include "mesh/mesh.hpp"
#include "model/model.hpp"

namespace cairn {

/// The meshes and surfaces of a deck. Each file is read once, and groups that use the same surface
/// or the same blocks share them.
class ShapeFiles {
 public:
  /// The place of an InputError is the parameter Mesh or Blocks under `group`, which is a path.
  [[nodiscard]] std::shared_ptr<const Mesh> mesh(const std::filesystem::path& file,
                                                 const std::vector<std::string>& block_names,
                                                 const std::string& group);

  /// The place of an InputError is the parameter File under `group`.
  [[nodiscard]] std::shared_ptr<const std::vector<Triangle>> surface(
      const std::filesystem::path& file, const std::string& group);

  /// The rows of `placed_group`. The place of an InputError is Placements under `group`.
  [[nodiscard]] static std::shared_ptr<const std::vector<Placement>> placements(
      const std::filesystem::path& file, const std::string& placed_group, const std::string& group);

 private:
  std::map<std::filesystem::path, ExodusMesh> files_;
  std::map<std::vector<const ExodusBlock*>, std::shared_ptr<const Mesh>> meshes_;
  std::map<std::filesystem::path, std::shared_ptr<const std::vector<Triangle>>> surfaces_;
};

}  // namespace cairn
