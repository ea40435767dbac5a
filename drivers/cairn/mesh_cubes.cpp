#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands.hpp"
#include "core/error.hpp"
#include "io/exodus/writer.hpp"
#include "mesh/defects.hpp"
#include "mesh/generators.hpp"

namespace cairn {
namespace {

void validate(const MeshCubesOptions& options) {
  const std::vector<int>& count = options.count;
  if (count.size() != 3 || std::ranges::min(count) < 1) {
    throw InputError("--count",
                     fmt::format("{} is not three positive counts", fmt::join(count, ",")),
                     "Give the cubes along x, y and z, as in 5,5,5");
  }
  if (options.elements < 1) {
    throw InputError("--elements", fmt::format("{} gives no elements", options.elements),
                     "Give at least 1");
  }
  if (!std::isfinite(options.size) || options.size <= 0) {
    throw InputError("--size", fmt::format("{} is not a positive number", options.size),
                     "Give the length of a cube's edge");
  }
  if (!std::isfinite(options.gap) || options.gap < 0) {
    throw InputError("--gap", fmt::format("{} is not zero or a positive number", options.gap),
                     "Give the space between cubes");
  }
  const double nodes = std::pow(options.elements + 1.0, 3) * count[0] * count[1] * count[2];
  if (nodes > largest_mesh) {
    throw InputError("--count and --elements",
                     fmt::format("{:.3g} nodes are over the limit of {}", nodes, largest_mesh),
                     "Ask for fewer cubes or elements");
  }
}

void write_cubes(const MeshCubesOptions& options) {
  validate(options);
  const Mesh mesh = cube_stack_mesh({options.count[0], options.count[1], options.count[2]},
                                    options.size, options.elements, options.gap);
  if (first_defect(mesh)) {
    throw InputError("--size and --gap", "double precision cannot hold these cubes",
                     "Choose lengths that are nearer to each other and to 1");
  }
  write_exodus(options.file, mesh, "cubes");
}

}  // namespace

int mesh_cubes_command(const MeshCubesOptions& options, const Communicator& ranks) {
  ranks.agree_on_failure([&] {
    if (ranks.rank() == 0) write_cubes(options);
  });
  return 0;
}

}  // namespace cairn
