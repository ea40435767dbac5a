#include "body/elements/factors/dissection.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <optional>

// Scotch's header relies on <cstdint> and <cstdio>.
#include <scotch.h>

namespace cairn {
namespace {

/// Smaller parts would fill less, but their panels are too thin for the BLAS.
constexpr std::size_t max_uncut_nodes = 16;

/// A part's panel has a row for each later node that is joined to it, or to a part that it follows.
std::size_t count_blocks(const Dissection& dissection, const NodeGraph& graph) {
  const std::vector<int>& starts = dissection.part_starts;
  const std::vector<int> places = places_in(dissection.order);
  std::vector<std::vector<int>> inherited(starts.size());
  std::size_t blocks = 0;
  for (std::size_t part = 0; part + 1 < starts.size(); ++part) {
    std::vector<int> rows = std::move(inherited[part]);
    for (int place = starts[part]; place < starts[part + 1]; ++place) {
      for (const int other : graph[dissection.order[place]]) rows.push_back(places[other]);
    }
    std::erase_if(rows, [&](int row) { return row < starts[part + 1]; });
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());

    const std::size_t width = starts[part + 1] - starts[part];
    blocks += width * (width + 1) / 2 + width * rows.size();
    if (rows.empty()) continue;
    auto& parent = inherited[std::ranges::upper_bound(starts, rows[0]) - starts.begin() - 1];
    parent.insert(parent.end(), rows.begin(), rows.end());
  }
  return blocks;
}

struct Bisection {
  std::vector<int> below;
  std::vector<int> above;
  std::vector<int> separator;
};

/// The separator is the nodes at or above the median that are joined to one below it. `is_below`
/// is scratch, and all zero between calls.
Bisection cut_across(int axis, std::vector<int> piece, const NodeGraph& graph,
                     std::span<const Vec3> nodes, std::vector<char>& is_below) {
  const auto height = [&](int node) { return nodes[node][axis]; };
  std::ranges::stable_sort(piece, {}, height);
  // A layer of a regular mesh is level only to round-off.
  const double median =
      height(piece[piece.size() / 2]) - 1e-6 * (height(piece.back()) - height(piece.front()));
  Bisection cut;
  for (const int node : piece) {
    if (height(node) < median) {
      is_below[node] = 1;
      cut.below.push_back(node);
    } else if (std::ranges::any_of(graph[node], [&](int other) { return is_below[other] != 0; })) {
      cut.separator.push_back(node);
    } else {
      cut.above.push_back(node);
    }
  }
  for (const int node : cut.below) is_below[node] = 0;
  return cut;
}

Dissection by_planes(const NodeGraph& graph, std::span<const Vec3> nodes) {
  std::vector<std::vector<int>> pieces(1, std::vector<int>(nodes.size()));
  std::iota(pieces[0].begin(), pieces[0].end(), 0);
  std::vector<std::vector<int>> parts;  // the last first
  std::vector<char> is_below(nodes.size());
  while (!pieces.empty()) {
    Bisection best{{}, {}, std::move(pieces.back())};
    pieces.pop_back();
    const std::vector<int> piece = best.separator;
    for (int axis = 0; axis < 3 && piece.size() > max_uncut_nodes; ++axis) {
      Bisection cut = cut_across(axis, piece, graph, nodes, is_below);
      if (!cut.below.empty() && cut.separator.size() < best.separator.size()) best = std::move(cut);
    }
    if (!best.separator.empty()) parts.push_back(std::move(best.separator));
    if (!best.below.empty()) pieces.push_back(std::move(best.below));
    if (!best.above.empty()) pieces.push_back(std::move(best.above));
  }

  Dissection dissection;
  std::ranges::reverse(parts);
  for (const std::vector<int>& part : parts) {
    dissection.order.insert(dissection.order.end(), part.begin(), part.end());
    dissection.part_starts.push_back(static_cast<int>(dissection.order.size()));
  }
  return dissection;
}

std::optional<Dissection> by_scotch(const NodeGraph& graph) {
  std::vector<SCOTCH_Num> starts{0};
  std::vector<SCOTCH_Num> neighbours;
  for (const std::vector<int>& others : graph) {
    neighbours.insert(neighbours.end(), others.begin(), others.end());
    starts.push_back(static_cast<SCOTCH_Num>(neighbours.size()));
  }
  const auto count = static_cast<SCOTCH_Num>(graph.size());
  std::vector<SCOTCH_Num> order(count);
  std::vector<SCOTCH_Num> part_starts(count + 1);
  SCOTCH_Num parts = 0;

  SCOTCH_Context context;
  SCOTCH_Graph plain;
  SCOTCH_Graph bound;
  SCOTCH_Strat strategy;
  SCOTCH_contextInit(&context);
  SCOTCH_graphInit(&plain);
  SCOTCH_graphInit(&bound);
  SCOTCH_stratInit(&strategy);
  // With one thread and random numbers of its own, each rank finds the same order.
  SCOTCH_contextRandomClone(&context);
  SCOTCH_contextRandomSeed(&context, 1);
  const bool succeeded =
      SCOTCH_contextThreadSpawn(&context, 1, nullptr) == 0 &&
      SCOTCH_graphBuild(&plain, 0, count, starts.data(), nullptr, nullptr, nullptr, starts.back(),
                        neighbours.data(), nullptr) == 0 &&
      SCOTCH_contextBindGraph(&context, &plain, &bound) == 0 &&
      SCOTCH_graphOrder(&bound, &strategy, nullptr, order.data(), &parts, part_starts.data(),
                        nullptr) == 0;
  SCOTCH_stratExit(&strategy);
  SCOTCH_graphExit(&bound);
  SCOTCH_graphExit(&plain);
  SCOTCH_contextExit(&context);
  if (!succeeded) return std::nullopt;
  return Dissection{{order.begin(), order.end()},
                    {part_starts.begin(), part_starts.begin() + parts + 1}};
}

}  // namespace

Dissection dissect(const NodeGraph& graph, std::span<const Vec3> nodes) {
  Dissection best = by_planes(graph, nodes);
  best.blocks = count_blocks(best, graph);
  if (auto other = by_scotch(graph)) {
    other->blocks = count_blocks(*other, graph);
    if (other->blocks < best.blocks) best = std::move(*other);
  }
  return best;
}

}  // namespace cairn
