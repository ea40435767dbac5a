#include "body/split/mesh_piece.hpp"

#include <algorithm>

#include "parallel/exchange.hpp"
#include "parallel/partition.hpp"

namespace cairn {
namespace {

/// The rank of each element.
std::vector<int> ranks_of_elements(const Mesh& mesh, Partitioner method,
                                   const Communicator& ranks) {
  const EvenShare share(std::ssize(mesh.elements), ranks);
  std::vector<WeightedPoint> points;
  for (long long e = share.first; e < share.end; ++e) {
    const Element& element = mesh.elements[e];
    Vec3 centre;
    for (const int node : element) centre += mesh.nodes[node] / element.size();
    points.push_back({e, centre, 1.0 * element.size(), ranks.rank()});
  }
  const std::vector<int> own = partition(points, method, ranks);
  std::vector<double> all(mesh.elements.size());
  std::ranges::copy(own, all.begin() + share.first);
  ranks.sum_each(all);
  return {all.begin(), all.end()};
}

/// Gives each load a set of its own. `places` has the index in the piece of each node, or −1.
void cut_loads(const Mesh& whole, std::span<const int> places, MeshPiece& piece) {
  for (BodyLoad& load : piece.loads) {
    const Label label{load.index};
    // A rank may have a held node, and none of the faces that hold it.
    const bool is_support = load.kind == BodyLoad::Kind::support;
    if (load.on_sides && !is_support) {
      SideSet& own = piece.mesh.side_sets.emplace_back(SideSet{label});
      for (const Side& side : loaded_sides(whole, load)) {
        const auto found = std::ranges::lower_bound(piece.element_numbers, side.element);
        if (found == piece.element_numbers.end() || *found != side.element) continue;
        own.sides.push_back({static_cast<int>(found - piece.element_numbers.begin()), side.face});
      }
    } else {
      NodeSet& own = piece.mesh.node_sets.emplace_back(NodeSet{label});
      for (const NodeWeight& term : loaded_nodes(whole, load)) {
        const int place = places[term.node];
        if (place >= 0 && (is_support || place < piece.nodes.own())) own.nodes.push_back(place);
      }
      load.on_sides = false;
    }
    load.set = label;
  }
}

}  // namespace

MeshPiece cut_mesh(const Mesh& whole, int skin_nodes, std::span<const BodyLoad> loads,
                   Partitioner method, const Communicator& ranks) {
  const std::vector<int> element_ranks = ranks_of_elements(whole, method, ranks);
  MeshPiece piece{.ranks = ranks, .loads{loads.begin(), loads.end()}};
  std::vector<int> owners(whole.nodes.size(), ranks.size());
  for (int e = 0; e < std::ssize(whole.elements); ++e) {
    for (const int node : whole.elements[e])
      owners[node] = std::min(owners[node], element_ranks[e]);
    if (element_ranks[e] == ranks.rank()) piece.element_numbers.push_back(e);
  }
  piece.nodes = {std::ranges::count(owners, ranks.rank()), ranks};

  // In the order of the elements, neighbours are close in memory.
  std::vector<long long> rows(whole.nodes.size(), -1);
  std::vector<long long> counts(ranks.size());
  for (const Element& element : whole.elements) {
    for (const int node : element) {
      if (rows[node] < 0) rows[node] = piece.nodes.start_of(owners[node]) + counts[owners[node]]++;
    }
  }
  piece.skin_rows.assign(rows.begin(), rows.begin() + skin_nodes);

  std::vector<int> places(whole.nodes.size(), -1);
  piece.node_numbers.resize(piece.nodes.own());
  for (const int e : piece.element_numbers) {
    for (int& node : piece.mesh.elements.emplace_back(whole.elements[e])) {
      if (owners[node] == ranks.rank()) {
        places[node] = static_cast<int>(rows[node] - piece.nodes.first());
        piece.node_numbers[places[node]] = node;
      } else if (places[node] < 0) {
        places[node] = static_cast<int>(piece.node_numbers.size());
        piece.node_numbers.push_back(node);
      }
      node = places[node];
    }
  }
  for (const int node : piece.node_numbers) {
    piece.mesh.nodes.push_back(whole.nodes[node]);
    piece.rows.push_back(rows[node]);
  }
  cut_loads(whole, places, piece);
  return piece;
}

}  // namespace cairn
