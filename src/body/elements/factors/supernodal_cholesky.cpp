#include "body/elements/factors/supernodal_cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "body/elements/factors/tacho.hpp"

namespace cairn {
namespace {

/// The most vectors in one solve, which takes three copies of them.
constexpr std::size_t max_vectors = 96;

/// From this many vectors on, Tacho solves by matrix products, and below it one vector at a time.
/// So a few vectors are quicker if zeros make up the number.
constexpr std::size_t min_blocked_vectors = 12;
constexpr std::size_t min_padded_vectors = 5;

class SupernodalCholesky final : public Cholesky {
 public:
  SupernodalCholesky(const MatrixPattern& pattern, const Dissection& dissection)
      : size_(pattern.size()),
        entries_(9 * dissection.blocks),
        targets_(pattern.columns.size(), -1) {
    std::vector<int> leaders;  // for each row, the first of its part
    std::vector<int> rows(size_, -1);
    for (std::size_t part = 0; part + 1 < dissection.part_starts.size(); ++part) {
      const auto leader = static_cast<int>(unknowns_.size());
      for (int k = 3 * dissection.part_starts[part]; k < 3 * dissection.part_starts[part + 1];
           ++k) {
        const int unknown = 3 * dissection.order[k / 3] + k % 3;
        if (pattern.is_held(unknown)) continue;
        rows[unknown] = static_cast<int>(unknowns_.size());
        unknowns_.push_back(unknown);
        leaders.push_back(leader);
      }
    }
    analyse(pattern, rows, leaders);
  }

  bool factorise(std::span<const double> values) override {
    std::vector<double>& ordered = factors_->values();
    std::ranges::fill(ordered, 0.0);
    for (std::size_t entry = 0; entry < targets_.size(); ++entry) {
      if (targets_[entry] >= 0) ordered[targets_[entry]] += values[entry];
    }
    // OpenBLAS takes NaN for a positive pivot.
    return std::ranges::all_of(ordered, [](double value) { return std::isfinite(value); }) &&
           factors_->factorise();
  }

  void solve(std::span<const Vec3> rhs, std::span<Vec3> x) const override {
    const std::size_t count = 3 * rhs.size() / size_;
    for (std::size_t first = 0; first < count; first += max_vectors) {
      const std::size_t length = std::min(max_vectors, count - first) * size_;
      solve_together(flat_view(rhs).subspan(first * size_, length),
                     flat(x).subspan(first * size_, length));
    }
  }

  [[nodiscard]] std::size_t entries() const override { return entries_; }

 private:
  /// Tacho makes one panel only of columns with the very same rows. Zeros that join the first
  /// unknown of a part to all that the part is joined to bring that about.
  void analyse(const MatrixPattern& pattern, std::span<const int> rows,
               std::span<const int> leaders) {
    std::vector<std::vector<int>> zeros(unknowns_.size());
    std::vector<int> last_leader(unknowns_.size(), -1);
    for (int row = 0; row < std::ssize(unknowns_); ++row) {
      const int leader = leaders[row];
      pattern.for_each_free_entry(unknowns_[row], [&](std::size_t /*entry*/, int unknown) {
        const int column = rows[unknown];
        if (column <= leader || std::exchange(last_leader[column], leader) == leader) return;
        zeros[leader].push_back(column);
        zeros[column].push_back(leader);
      });
    }

    std::vector<std::size_t> starts{0};
    std::vector<int> columns;
    std::vector<int> targets(unknowns_.size());  // by column, in one row
    for (std::size_t row = 0; row < unknowns_.size(); ++row) {
      std::vector<int> line = std::move(zeros[row]);
      pattern.for_each_free_entry(unknowns_[row], [&](std::size_t /*entry*/, int unknown) {
        line.push_back(rows[unknown]);
      });
      std::ranges::sort(line);
      line.erase(std::unique(line.begin(), line.end()), line.end());
      for (const int column : line) {
        targets[column] = static_cast<int>(columns.size());
        columns.push_back(column);
      }
      starts.push_back(columns.size());
      pattern.for_each_free_entry(unknowns_[row], [&](std::size_t entry, int unknown) {
        targets_[entry] = targets[rows[unknown]];
      });
    }
    factors_.emplace(std::move(starts), std::move(columns));
  }

  void solve_together(std::span<const double> rhs, std::span<double> x) const {
    const std::size_t count = rhs.size() / size_;
    const std::size_t rows = unknowns_.size();
    const std::size_t padded =
        count < min_padded_vectors ? count : std::max(count, min_blocked_vectors);
    std::vector<double> given(padded * rows);
    std::vector<double> found(padded * rows);
    for (std::size_t v = 0; v < count; ++v) {
      for (std::size_t i = 0; i < rows; ++i) given[v * rows + i] = rhs[v * size_ + unknowns_[i]];
    }
    factors_->solve(given, found);
    std::ranges::fill(x, 0.0);
    for (std::size_t v = 0; v < count; ++v) {
      for (std::size_t i = 0; i < rows; ++i) x[v * size_ + unknowns_[i]] = found[v * rows + i];
    }
  }

  std::size_t size_;
  std::size_t entries_;
  std::vector<int> unknowns_;  ///< the free ones, in the order of elimination
  std::vector<int> targets_;   ///< where each entry goes in Tacho's matrix, or −1
  std::optional<TachoFactors> factors_;
};

}  // namespace

std::unique_ptr<Cholesky> supernodal_cholesky(const MatrixPattern& pattern,
                                              const Dissection& dissection) {
  return std::make_unique<SupernodalCholesky>(pattern, dissection);
}

}  // namespace cairn
