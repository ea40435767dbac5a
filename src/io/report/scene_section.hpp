#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/report/ground.hpp"

namespace cairn {

/// The last picture of a run, coloured by stress and by displacement.
struct SceneSection {
  std::string html;  ///< the pictures, or why there are none
  double time = 0;
  std::optional<double> largest_displacement{};
  std::optional<double> largest_stress{};
  std::optional<double> min_body_size{};  ///< the least side of any body's bounding box
};

[[nodiscard]] SceneSection scene_section(const std::filesystem::path& folder, const Vec3& up,
                                         const Ground& ground);

}  // namespace cairn
