#include "constraint/delassus/body_space_assembly.hpp"

#include <algorithm>
#include <numeric>

namespace cairn {

template <class Visit>
void BodySpaceAssembly::for_each_node(const Visit& visit) const {
  for (const WrenchRows* part : parts_) {
    for (const WrenchRows::Side& side : part->sides()) {
      const Body& body = bodies_.all()[side.body];
      if (side.responder != nullptr) visit(body, 0);
      for (const WrenchRows::Term& term : part->terms_of(side)) visit(body, term.node);
    }
  }
}

void BodySpaceAssembly::add_owned(const Body& body) {
  BlockMatrix& matrix = space_.step_matrix;
  const int first = matrix.rows();
  const auto own = body.all_of(blocks_);
  if (mode_blocks(body) == 0) {
    std::iota(own.begin(), own.end(), first);
    return add_mesh(body);
  }
  own.front() = first;
  for (int row = first; row < first + mode_blocks(body); ++row) {
    matrix.columns.push_back(row);
    matrix.blocks.push_back(Mat3::identity());
    matrix.end_row();
  }
}

void BodySpaceAssembly::add_mesh(const Body& body) {
  const Prototype& prototype = *body.prototype;
  BlockMatrix& matrix = space_.step_matrix;
  const BodyMatrix& own = prototype.elements().step_matrix();
  const auto starts = own.row_starts();
  const auto columns = own.columns();
  const auto iterated =
      bodies_.batch_of(static_cast<int>(&body - bodies_.all().data())).own_step_matrix(body.member);
  const auto values = iterated.empty() ? own.values() : iterated;
  const auto held = prototype.supports().held();
  const int first = matrix.rows();
  for (int top = 0; top < own.size(); top += 3) {
    for (std::size_t k = 0; starts[top] + k < starts[top + 1]; k += 3) {
      const int left = columns[starts[top] + k];
      matrix.columns.push_back(first + left / 3);
      Mat3& block = matrix.blocks.emplace_back();
      for (int entry = 0; entry < 9; ++entry) {
        const int row = top + entry / 3;
        const int column = left + entry % 3;
        const bool is_free = held.empty() || (held[row] == 0 && held[column] == 0);
        block[entry / 3][entry % 3] =
            is_free ? values[starts[row] + k + entry % 3] : static_cast<double>(row == column);
      }
    }
    matrix.end_row();
  }
}

void BodySpaceAssembly::number_blocks() {
  std::vector<Vec3> marks(bodies_.node_count());
  for_each_node([&](const Body& body, int node) {
    if (!is_split(body)) marks[body.first_node + node][0] = 1;
  });
  world_.ghosts.add_to_owners(marks);
  for (const Body& body : bodies_.owned()) {
    if (std::ranges::any_of(body.surface_of(marks), [](const Vec3& mark) { return mark[0] > 0; }))
      add_owned(body);
  }
  const std::vector<long long> counts = world_.ranks.all_gather(1LL * space_.step_matrix.rows());
  space_.ids.resize(space_.step_matrix.rows());
  std::iota(space_.ids.begin(), space_.ids.end(),
            std::accumulate(counts.begin(), counts.begin() + world_.ranks.rank(), 0LL));
  if (world_.ranks.size() == 1) return;

  for (const Body& body : bodies_.owned()) {
    if (blocks_[body.first_node] < 0) continue;
    const auto first_id = static_cast<double>(space_.ids[blocks_[body.first_node]]);
    std::ranges::fill(body.surface_of(marks), Vec3{first_id, 0, 0});
  }
  world_.ghosts.copy_to_ghosts(marks);
  for_each_node([&](const Body& body, int node) {
    const int own = mode_blocks(body) > 0 ? 0 : node;
    int& block = blocks_[body.first_node + own];
    if (block >= 0 || is_split(body)) return;
    block = static_cast<int>(space_.ids.size());
    const auto first_id = static_cast<long long>(marks[body.first_node + node][0]);
    for (int k = 0; k < std::max(mode_blocks(body), 1); ++k)
      space_.ids.push_back(first_id + own + k);
  });
}

void BodySpaceAssembly::number_split_blocks() {
  space_.solids.clear();
  space_.split_blocks.clear();
  if (response_ == Response::rigid) return;
  for (const auto& entry : bodies_.split_bodies()) {
    const SplitBody& split = entry.second;
    const std::size_t before = space_.split_blocks.size();
    for_each_node([&](const Body& body, int node) {
      int& block = blocks_[body.first_node + node];
      if (body.identity.id != entry.first || block >= 0) return;
      block = static_cast<int>(space_.ids.size() + space_.split_blocks.size());
      space_.split_blocks.push_back(
          {static_cast<int>(space_.solids.size()), split.numbering().skin_rows[node]});
    });
    if (world_.ranks.any(space_.split_blocks.size() > before))
      space_.solids.push_back(&split.multigrid());
  }
}

void BodySpaceAssembly::add_side(const WrenchRows& part, const WrenchRows::Side& side) {
  BlockMatrix& rows = space_.rows;
  const Body& body = bodies_.all()[side.body];
  if (mode_blocks(body) == 0) {
    const auto held = body.prototype->supports().held();
    const Mat3 frame = is_split(body) ? bodies_.split_bodies().at(body.identity.id).frame()
                                      : bodies_.rotations()[side.body];
    for (const auto& [node, factor] : part.terms_of(side)) {
      Vec3 freedom{1, 1, 1};
      for (int i = 0; i < 3 && !held.empty(); ++i) freedom[i] = held[3 * node + i] == 0 ? 1 : 0;
      rows.columns.push_back(blocks_[body.first_node + node]);
      rows.blocks.push_back(factor * frame * Mat3::diagonal(freedom));
    }
    return;
  }
  if (modes_[side.body] < 0) {
    modes_[side.body] = static_cast<int>(known_modes_.size());
    known_modes_.emplace_back(bodies_, side.body, response_);
  }
  const auto& fields = known_modes_[modes_[side.body]].fields;
  if (side.responder != nullptr) {
    // The first three modes are shifts along the axes, and the next three are turns.
    const Mat3 turns{moment_of(fields[3].matrix), moment_of(fields[4].matrix),
                     moment_of(fields[5].matrix)};
    rows.columns.insert(rows.columns.end(),
                        {blocks_[body.first_node], blocks_[body.first_node] + 1});
    rows.blocks.push_back(fields[0].vector[0] * side.linear);
    rows.blocks.push_back(
        0.5 * ((side.angular - side.linear * cross_matrix(side.arm)) * transposed(turns)));
  }
  for (int k = side.responder != nullptr ? 2 : 0; k < mode_blocks(body); ++k) {
    const auto column = [&](int j) { return part.value_in(side, fields[3 * k + j]); };
    rows.columns.push_back(blocks_[body.first_node] + k);
    rows.blocks.push_back(transposed({column(0), column(1), column(2)}));
  }
}

const BodySpace& BodySpaceAssembly::assemble(std::span<const Contact> contacts,
                                             const ContactRows& rows, const WrenchRows& wrenches) {
  of_contacts_.clear();
  for (int c = 0; c < rows.size(); ++c) of_contacts_.add_contact(contacts[c], rows.frame(c));
  parts_ = {&of_contacts_, &wrenches};
  space_.rows.clear();
  space_.step_matrix.clear();
  blocks_.assign(bodies_.node_count(), -1);
  modes_.assign(bodies_.all().size(), -1);
  known_modes_.clear();

  number_blocks();
  number_split_blocks();
  for (const WrenchRows* part : parts_) {
    for (int row = 0; row < part->size(); ++row) {
      for (const WrenchRows::Side& side : part->sides_of(row)) add_side(*part, side);
      space_.rows.end_row();
    }
  }
  return space_;
}

}  // namespace cairn
