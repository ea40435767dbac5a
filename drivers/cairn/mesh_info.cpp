#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "commands.hpp"
#include "io/exodus/measures.hpp"
#include "io/exodus/reader.hpp"

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json value_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json totals(const ExodusMesh& mesh) {
  return {{"nodes", mesh.nodes.size()},
          {"elements", count_elements(mesh)},
          {"blocks", mesh.blocks.size()},
          {"side_sets", mesh.side_sets},
          {"node_sets", mesh.node_sets},
          {"bodies", value_or_null(count_bodies(mesh))},
          {"volume", value_or_null(solid_volume(mesh))},
          {"dimensions", mesh.dimensions}};
}

void print_description(const ExodusMesh& mesh) {
  const Json figures = totals(mesh);
  for (const auto& [name, value] : figures.items()) {
    const std::string text =
        value.is_null() ? "unknown" : fmt::format("{:.12g}", value.get<double>());
    fmt::print("{:<12}{}\n", name, text);
  }
  fmt::print("\n");
  for (const ExodusBlock& block : mesh.blocks) {
    if (block.element_ids.empty()) {
      fmt::print("{}: empty\n", block.label());
    } else {
      fmt::print("{}: {} {} elements of {} nodes\n", block.label(), block.element_ids.size(),
                 block.type, block.nodes_per_element);
    }
  }
  if (mesh.pieces > 1)
    fmt::print("This is one of the {} pieces of a decomposed mesh.\n", mesh.pieces);
}

}  // namespace

int mesh_info_command(const MeshInfoOptions& options, const Communicator& ranks) {
  ranks.agree_on_failure([&] {
    if (ranks.rank() != 0) return;
    const ExodusMesh mesh = read_exodus(options.file);
    if (options.json) {
      fmt::print("{}\n", totals(mesh).dump(2));
    } else {
      print_description(mesh);
    }
  });
  return 0;
}

}  // namespace cairn
