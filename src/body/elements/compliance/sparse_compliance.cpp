#include <algorithm>
#include <map>
#include <vector>

#include "body/elements/compliance/compliance.hpp"
#include "body/elements/compliance/solve_log.hpp"
#include "body/elements/compliance/symmetric_blocks.hpp"

namespace cairn {
namespace {

// Solves with many right-hand sides are matrix products, and cost a tenth as much for each. So a
// few new nodes bring their neighbours along. The upper bound saves memory.
constexpr std::size_t min_batch = 8;
constexpr std::size_t greatest_batch = 24;

/// A sparse solve costs as much as a dense product with this many times the entries of the factor.
constexpr std::size_t sparse_solve_cost = 3;

/// Where there is no room to condense, a node keeps its blocks with this many nodes around it.
constexpr std::size_t near_nodes = 64;

/// The nodes of the surface that are nearest to `seeds` along its edges, up to a total of `count`
/// with the seeds, which come first. It takes, and passes through, only those that are `open`.
template <class Open>
std::vector<int> spread(const SurfaceTopology& surface, std::vector<int> seeds, std::size_t count,
                        const Open& open) {
  for (std::size_t next = 0; next < seeds.size() && seeds.size() < count; ++next) {
    for (const int node : surface.nodes[seeds[next]].neighbours) {
      if (seeds.size() < count && open(node) && std::ranges::count(seeds, node) == 0) {
        seeds.push_back(node);
      }
    }
  }
  return seeds;
}

/// The blocks of A⁻¹ between the nodes in contact are condensed into a dense matrix, where each
/// node has a slot. Nodes that leave contact keep theirs until room runs out. If the nodes in
/// contact alone are too many, products are sparse solves, and at() has blocks between near nodes.
class SparseCompliance final : public Compliance {
 public:
  SparseCompliance(std::shared_ptr<const Cholesky> factors, int nodes,
                   const SurfaceTopology& surface, int max_condensed)
      : factors_(std::move(factors)),
        nodes_(nodes),
        surface_(surface),
        max_condensed_(max_condensed),
        expected_(surface.nodes.size()),
        slots_(surface.nodes.size(), -1),
        near_blocks_(surface.nodes.size()) {}

  void solve(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    factors_->solve(impulses, velocities);
  }

  void expect_contacts(std::span<const char> used) const override {
    if (is_prepared_) std::ranges::fill(expected_, 0);
    is_prepared_ = false;
    for (std::size_t node = 0; node < expected_.size(); ++node) {
      if (used[node] != 0) expected_[node] = 1;
    }
  }

  void solve_on_surface(std::span<const Vec3> impulses, std::span<Vec3> velocities) const override {
    prepare();
    if (!dense_is_quicker_) return solve(impulses, velocities);

    const std::size_t bodies = impulses.size() / nodes_;
    const std::size_t length = condensed_.vector_length();
    packed_impulses_.assign(bodies * length, {});
    packed_velocities_.assign(bodies * length, {});
    for (std::size_t body = 0; body < bodies; ++body) {
      for (const int slot : used_slots_) {
        packed_impulses_[body * length + slot] = impulses[body * nodes_ + slot_nodes_[slot]];
      }
    }
    condensed_.multiply(used_slots_, packed_impulses_, packed_velocities_);
    for (std::size_t body = 0; body < bodies; ++body) {
      for (const int slot : used_slots_) {
        velocities[body * nodes_ + slot_nodes_[slot]] = packed_velocities_[body * length + slot];
      }
    }
  }

  [[nodiscard]] Mat3 at(const SurfacePoint& point) const override {
    prepare();
    std::vector<int> nodes(point.count);
    for (int k = 0; k < point.count; ++k) nodes[k] = point.term(k).node;
    if (std::ranges::all_of(nodes, [&](int node) { return slots_[node] >= 0; })) {
      return interpolate(point, [&](int i, int j) { return condensed_(slots_[i], slots_[j]); });
    }
    require_blocks_between(nodes);
    return interpolate(point, [&](int i, int j) { return near_blocks_[i].at(j); });
  }

  void add_response(int node, const Vec3& impulse,
                    std::span<Vec3> surface_velocities) const override {
    prepare();
    if (is_condensed_ && slots_[node] >= 0) {
      for (const int slot : used_slots_) {
        surface_velocities[slot_nodes_[slot]] += condensed_(slot, slots_[node]) * impulse;
      }
      return;
    }
    std::vector<Vec3> response(nodes_);
    response[node] = impulse;
    solve(response, response);
    for (std::size_t i = 0; i < slots_.size(); ++i) surface_velocities[i] += response[i];
  }

  [[nodiscard]] int nodes_at_hand() const override {
    prepare();
    return is_condensed_ ? static_cast<int>(used_slots_.size()) : 0;
  }
  void copy_blocks(std::span<const int> nodes, std::span<double> matrix) const override {
    copy_each_block(nodes, matrix, [&](int i, int j) { return condensed_(slots_[i], slots_[j]); });
  }

  void prepare() const override {
    if (is_prepared_) return;
    is_prepared_ = true;
    is_condensed_ = std::ranges::count(expected_, 1) <= std::ptrdiff_t(max_condensed_);
    if (is_condensed_) {
      condense(expected_nodes([&](int node) { return slots_[node] < 0; }));
    } else {
      find_near_blocks(expected_nodes([&](int node) { return near_blocks_[node].empty(); }), {});
    }
    used_slots_ = expected_slots();
    std::size_t dense_entries = 0;
    for (const int slot : used_slots_) dense_entries += 9 * (slot + 1);
    dense_is_quicker_ = is_condensed_ && dense_entries <= sparse_solve_cost * factors_->entries();
  }

  [[nodiscard]] std::vector<int> history() const override {
    SolveLog whole = log_;
    if (!is_prepared_)
      whole.add(SolveLog::Kind::expected, expected_nodes([](int) { return true; }));
    return whole.numbers();
  }

  void replay(std::span<const int> history) const override {
    const SolveLog saved = SolveLog::read(history, static_cast<int>(slots_.size()));
    for (const auto& [kind, nodes, others] : saved.entries()) {
      if (kind == SolveLog::Kind::condensed) add_slots(nodes, others);
      if (kind == SolveLog::Kind::near) find_near_blocks(nodes, others);
      if (kind != SolveLog::Kind::expected) continue;
      for (const int node : nodes) expected_[node] = 1;
    }
  }

 private:
  template <class Predicate>
  [[nodiscard]] std::vector<int> expected_nodes(const Predicate& is_chosen) const {
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(expected_); ++node) {
      if (expected_[node] != 0 && is_chosen(node)) nodes.push_back(node);
    }
    return nodes;
  }

  [[nodiscard]] std::vector<int> expected_slots() const {
    std::vector<int> slots;
    for (int slot = 0; slot < std::ssize(slot_nodes_); ++slot) {
      if (expected_[slot_nodes_[slot]] != 0) slots.push_back(slot);
    }
    return slots;
  }

  /// Calls take(node, block) for each of `nodes`, where block(other) is A⁻¹ in the rows of `node`
  /// and the columns of `other`.
  template <class Take>
  void for_each_row(std::span<const int> nodes, const Take& take) const {
    std::vector<Vec3> lines;
    for (std::size_t left = (nodes.size() + greatest_batch - 1) / greatest_batch; left > 0;
         --left) {
      const auto batch = nodes.first(nodes.size() / left);
      nodes = nodes.subspan(batch.size());
      lines.assign(3 * batch.size() * nodes_, {});
      for (int line = 0; line < 3 * std::ssize(batch); ++line) {
        lines[line * nodes_ + batch[line / 3]][line % 3] = 1;
      }
      solve(lines, lines);
      for (std::size_t k = 0; k < batch.size(); ++k) {
        const Vec3* x = &lines[3 * k * nodes_];
        take(batch[k], [&](int other) {
          return Mat3{x[other], x[nodes_ + other], x[2 * nodes_ + other]};
        });
      }
    }
  }

  void condense(const std::vector<int>& arrivals) const {
    if (arrivals.empty()) return;
    if (slot_nodes_.size() + arrivals.size() > max_condensed_) free_idle_slots();
    const std::size_t batch = std::min(min_batch, max_condensed_ - slot_nodes_.size());
    add_slots(spread(surface_, arrivals, batch, [&](int node) { return slots_[node] < 0; }), {});
  }

  /// Solves for all of `nodes` together, and gives a slot to each but those that are `dropped`.
  void add_slots(std::span<const int> nodes, std::span<const int> dropped) const {
    log_.add(SolveLog::Kind::condensed, nodes, dropped);
    std::vector<Mat3> row;
    for_each_row(nodes, [&](int node, const auto& block) {
      if (std::ranges::count(dropped, node) > 0) return;
      slots_[node] = condensed_.size();
      slot_nodes_.push_back(node);
      row.resize(slot_nodes_.size());
      std::ranges::transform(slot_nodes_, row.begin(), block);
      condensed_.append(row);
    });
  }

  void free_idle_slots() const {
    condensed_.keep(expected_slots());
    log_.drop_slots_but(expected_);
    std::erase_if(slot_nodes_, [&](int node) { return expected_[node] == 0; });
    std::ranges::fill(slots_, -1);
    for (int slot = 0; slot < std::ssize(slot_nodes_); ++slot) slots_[slot_nodes_[slot]] = slot;
  }

  /// Keeps the blocks between each of `nodes` and those near it, and with `others`.
  void find_near_blocks(std::span<const int> nodes, std::span<const int> others) const {
    log_.add(SolveLog::Kind::near, nodes, others);
    for_each_row(nodes, [&](int node, const auto& block) {
      for (const int other : spread(surface_, {node}, near_nodes, [](int) { return true; })) {
        near_blocks_[node][other] = block(other);
      }
      for (const int other : others) near_blocks_[node][other] = block(other);
    });
  }

  void require_blocks_between(std::span<const int> nodes) const {
    std::vector<int> lacking;
    std::ranges::copy_if(nodes, std::back_inserter(lacking), [&](int node) {
      return std::ranges::any_of(nodes, [&](int to) { return !near_blocks_[node].contains(to); });
    });
    find_near_blocks(lacking, nodes);
  }

  std::shared_ptr<const Cholesky> factors_;
  std::size_t nodes_;
  const SurfaceTopology& surface_;
  std::size_t max_condensed_;

  // Of this step:
  mutable std::vector<char> expected_;  ///< the nodes in contact on any of the bodies
  mutable std::vector<int> used_slots_;
  mutable bool is_prepared_ = false;
  mutable bool is_condensed_ = false;
  mutable bool dense_is_quicker_ = false;

  mutable SolveLog log_;
  mutable SymmetricBlocks condensed_;
  mutable std::vector<int> slots_;  ///< of each node of the surface, or −1
  mutable std::vector<int> slot_nodes_;
  mutable std::vector<std::map<int, Mat3>> near_blocks_;
  mutable std::vector<Vec3> packed_impulses_;
  mutable std::vector<Vec3> packed_velocities_;
};

}  // namespace

std::unique_ptr<Compliance> sparse_compliance(std::shared_ptr<const Cholesky> factors, int nodes,
                                              const SurfaceTopology& surface, int max_condensed) {
  return std::make_unique<SparseCompliance>(std::move(factors), nodes, surface, max_condensed);
}

}  // namespace cairn
