#include "setup/body_loads.hpp"

#include "core/error.hpp"

namespace cairn {
namespace {

/// A force is still the total.
BodyLoad body_load(const Model& model, int index, const Mesh& mesh) {
  const Load& load = model.loads[index];
  BodyLoad made{.index = index, .on_sides = !load.side_set.empty(), .components = load.components};
  made.set = made.on_sides ? find_side_set(mesh, load.side_set)->label
                           : find_node_set(mesh, load.node_set)->label;
  if (load.type == LoadType::pressure) made.kind = BodyLoad::Kind::pressure;
  if (load.type == LoadType::force) made.kind = BodyLoad::Kind::force;
  made.pressure = load.value;
  if (load.type != LoadType::fixed) made.vector = load.vector;
  if (!load.signal.empty()) made.signal = model.signals.at(load.signal);
  return made;
}

}  // namespace

const Mesh& labelled_mesh(const Group& group, const Solid& any_piece) {
  const auto* shape = std::get_if<MeshShape>(&group.shape);
  return shape != nullptr ? *shape->mesh : std::get<Mesh>(any_piece);
}

std::vector<std::vector<BodyLoad>> body_loads(const Model& model, const Group& group,
                                              std::span<const Solid> pieces) {
  std::vector<std::vector<BodyLoad>> loads(pieces.size());
  for (int l = 0; l < std::ssize(model.loads); ++l) {
    if (model.loads[l].group != group.name) continue;
    BodyLoad load = body_load(model, l, labelled_mesh(group, pieces.front()));
    if (load.kind == BodyLoad::Kind::support && group.pour) {
      throw InputError("Loads/" + model.loads[l].name + "/Group",
                       "its bodies are poured, so they have no place to be held at",
                       "Place them with an Array, or remove the support");
    }

    if (load.kind == BodyLoad::Kind::support && group.placements) {
      throw InputError("Loads/" + model.loads[l].name + "/Group",
                       "its bodies have Placements, which supports cannot follow",
                       "Place them with Position and an Array, or remove the support");
    }

    std::vector<std::size_t> holders;
    double measure = 0;  // the set's area, or its count of nodes
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const std::vector<NodeWeight> nodes = loaded_nodes(std::get<Mesh>(pieces[p]), load);
      for (const NodeWeight& node : nodes) measure += node.weight;
      if (!nodes.empty()) holders.push_back(p);
    }
    if (load.kind == BodyLoad::Kind::force) load.vector = load.vector / measure;
    for (const std::size_t p : holders) loads[p].push_back(load);
  }
  return loads;
}

}  // namespace cairn
