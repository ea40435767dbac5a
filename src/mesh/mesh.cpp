#include "mesh/mesh.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include "core/names.hpp"
#include "mesh/element_map.hpp"

namespace cairn {
namespace {

template <class Item, class LabelOf>
const Item* find_labelled(const std::vector<Item>& items, std::string_view name_or_id,
                          LabelOf label_of) {
  if (name_or_id.empty()) return nullptr;
  const auto first = [&](auto matches) -> const Item* {
    const auto found = std::ranges::find_if(items, matches, label_of);
    return found == items.end() ? nullptr : &*found;
  };
  if (const Item* item = first([&](const Label& label) { return label.name == name_or_id; })) {
    return item;
  }
  const std::string name = lower_case(name_or_id);
  if (const Item* item =
          first([&](const Label& label) { return lower_case(label.name) == name; })) {
    return item;
  }
  long long id = 0;
  const char* end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data(), end, id);
  if (error != std::errc{} || stop != end) return nullptr;
  return first([&](const Label& label) { return label.id == id; });
}

}  // namespace

const SideSet* find_side_set(const Mesh& mesh, std::string_view name_or_id) {
  return find_labelled(mesh.side_sets, name_or_id, &SideSet::label);
}

const NodeSet* find_node_set(const Mesh& mesh, std::string_view name_or_id) {
  return find_labelled(mesh.node_sets, name_or_id, &NodeSet::label);
}

std::optional<int> find_block(const Mesh& mesh, std::string_view name_or_id) {
  const Label* block = find_labelled(mesh.blocks, name_or_id, std::identity{});
  if (block == nullptr) return std::nullopt;
  return static_cast<int>(block - mesh.blocks.data());
}

double element_volume(const Mesh& mesh, const Element& element) {
  const ElementMap map(mesh, element);
  double volume = 0;
  for (const NaturalPoint& point : volume_rule(element.type)) volume += map.volume(point);
  return volume;
}

}  // namespace cairn
