#include "io/deck/files/shape_files.hpp"

#include "core/error.hpp"
#include "io/deck/files/placement_file.hpp"
#include "io/deck/sources.hpp"
#include "io/exodus/pieces.hpp"
#include "io/exodus/solid.hpp"
#include "io/stl/reader.hpp"
#include "model/size_limits.hpp"

namespace cairn {

std::shared_ptr<const Mesh> ShapeFiles::mesh(const std::filesystem::path& file,
                                             const std::vector<std::string>& block_names,
                                             const std::string& group) {
  if (!files_.contains(file)) {
    files_[file] = blaming(group + "/Mesh", [&] { return read_whole_exodus(file); });
  }
  const ExodusMesh& contents = files_[file];
  const auto blocks =
      blaming(group + "/Blocks", [&] { return choose_blocks(contents, block_names); });
  auto& solid = meshes_[blocks];
  if (!solid) {
    solid = std::make_shared<const Mesh>(
        blaming(group + "/Mesh", [&] { return solid_mesh(contents, blocks); }));
  }
  return solid;
}

std::shared_ptr<const std::vector<Triangle>> ShapeFiles::surface(const std::filesystem::path& file,
                                                                 const std::string& group) {
  auto& triangles = surfaces_[file];
  if (!triangles) {
    triangles = std::make_shared<const std::vector<Triangle>>(
        blaming(group + "/File", [&] { return read_stl(file, max_surface_triangles); }));
  }
  return triangles;
}

std::shared_ptr<const std::vector<Placement>> ShapeFiles::placements(
    const std::filesystem::path& file, const std::string& placed_group, const std::string& group) {
  return std::make_shared<const std::vector<Placement>>(
      blaming(group + "/Placements", [&] { return read_placements(file, placed_group); }));
}

}  // namespace cairn
