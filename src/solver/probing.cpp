#include "solver/probing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/error.hpp"
#include "core/gather.hpp"

namespace cairn {
namespace {

BlockMatrix pattern_of(std::span<const Carriers> carriers) {
  std::map<long long, std::size_t> clique_of;
  Cliques cliques;
  for (int c = 0; c < std::ssize(carriers); ++c) {
    for (const long long id : carriers[c]) {
      if (id < 0) continue;
      const auto [entry, is_new] = clique_of.emplace(id, cliques.size());
      if (is_new) cliques.emplace_back();
      cliques[entry->second].push_back(c);
    }
  }
  auto pattern =
      BlockMatrix::coupling(static_cast<int>(carriers.size()), cliques, max_stored_blocks);
  if (pattern) return std::move(*pattern);
  throw RunError(fmt::format(
      "the contact problem is too large to write: W has over {} blocks. Write that of a smaller "
      "model.",
      max_stored_blocks));
}

/// A colour for each column, greedily, so that no row has two columns of one colour.
std::vector<int> colour_columns(const BlockMatrix& matrix) {
  std::vector<int> colours(matrix.rows());
  std::vector<std::vector<char>> taken(matrix.rows());  // the colours that each row has
  for (int column = 0; column < matrix.rows(); ++column) {
    const auto rows = matrix.columns_of(column);
    int& colour = colours[column];
    const auto has_it = [&](int row) {
      return colour < std::ssize(taken[row]) && taken[row][colour] != 0;
    };
    while (std::ranges::any_of(rows, has_it)) ++colour;
    for (const int row : rows) {
      taken[row].resize(std::max<std::size_t>(taken[row].size(), colour + 1));
      taken[row][colour] = 1;
    }
  }
  return colours;
}

/// This rank's part of the values on rank 0. Collective.
std::vector<int> deal_out(const std::vector<int>& values, int own, const Communicator& ranks) {
  const std::vector<int> counts = ranks.all_gather(own);
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  std::vector<int> part(own);
  MPI_Scatterv(values.data(), counts.data(), offsets.data(), MPI_INT, part.data(), own, MPI_INT, 0,
               ranks.handle());
  return part;
}

/// Sets column `axis` of the blocks in block columns `members`, from W times their unit impulses.
void store_response(std::span<const int> members, int axis, std::span<const Vec3> response,
                    BlockMatrix& matrix) {
  for (const int column : members) {
    for (const int row : matrix.columns_of(column)) {
      Mat3& block = matrix.blocks[matrix.find(row, column)];
      for (int i = 0; i < 3; ++i) block[i][axis] = response[row][i];
    }
  }
}

}  // namespace

StoredProblem store_by_probing(const ContactProblem& problem, std::span<const Carriers> carriers,
                               std::span<const Vec3> guess) {
  const Communicator& ranks = problem.delassus.ranks();
  StoredProblem stored{.free_velocity = gather(problem.free_velocity, ranks),
                       .friction = gather(problem.friction, ranks),
                       .guess = gather(guess, ranks)};
  const std::vector<Carriers> all_carriers = gather(carriers, ranks);
  ranks.agree_on_failure([&] { stored.delassus = pattern_of(all_carriers); });

  const std::vector<int> colours = colour_columns(stored.delassus);
  const std::vector<int> own_colours = deal_out(colours, problem.size(), ranks);
  const auto colour_count =
      static_cast<int>(ranks.max(colours.empty() ? 0 : 1 + std::ranges::max(colours)));
  Cliques members(colour_count);
  for (int c = 0; c < std::ssize(colours); ++c) members[colours[c]].push_back(c);

  std::vector<Vec3> probe(problem.size());
  std::vector<Vec3> response(problem.size());
  for (int colour = 0; colour < colour_count; ++colour) {
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 unit = Mat3::identity()[axis];
      for (int c = 0; c < problem.size(); ++c) probe[c] = own_colours[c] == colour ? unit : Vec3{};
      problem.delassus.multiply(probe, response);
      store_response(members[colour], axis, gather<Vec3>(response, ranks), stored.delassus);
    }
  }
  return stored;
}

}  // namespace cairn
