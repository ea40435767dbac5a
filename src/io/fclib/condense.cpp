#include "io/fclib/condense.hpp"

#include <fmt/core.h>
#include <trilinos_klu_decl.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/disjoint_sets.hpp"
#include "solver/probing.hpp"

namespace cairn {
namespace {

/// Unknowns that M couples, and their entries of M and of H, with rows numbered within the part.
struct MassPart {
  std::vector<int> unknowns;
  std::vector<SparseEntry> mass;
  std::vector<SparseEntry> directions;
};

bool by_columns(const SparseEntry& a, const SparseEntry& b) {
  return std::tie(a.column, a.row) < std::tie(b.column, b.row);
}

std::vector<MassPart> parts_of(const GlobalProblem& global) {
  const int size = global.mass.rows;
  DisjointSets sets(size);
  for (const SparseEntry& entry : global.mass.entries) sets.join(entry.row, entry.column);
  std::vector<MassPart> parts;
  std::vector<int> part_of_root(size, -1);
  std::vector<int> place(size);
  for (int unknown = 0; unknown < size; ++unknown) {
    int& part = part_of_root[sets.find(unknown)];
    if (part < 0) {
      part = static_cast<int>(parts.size());
      parts.emplace_back();
    }
    place[unknown] = static_cast<int>(parts[part].unknowns.size());
    parts[part].unknowns.push_back(unknown);
  }
  for (const auto& [row, column, value] : global.mass.entries) {
    parts[part_of_root[sets.find(row)]].mass.push_back({place[row], place[column], value});
  }
  for (const auto& [row, column, value] : global.directions.entries) {
    parts[part_of_root[sets.find(row)]].directions.push_back({place[row], column, value});
  }
  for (MassPart& part : parts) {
    std::ranges::sort(part.mass, by_columns);
    std::ranges::sort(part.directions, by_columns);
  }
  return parts;
}

/// KLU's factors of one part of M.
class MassFactors {
 public:
  explicit MassFactors(const MassPart& part) : size_(static_cast<int>(part.unknowns.size())) {
    std::vector<int> starts(size_ + 1);
    std::vector<int> rows;
    std::vector<double> values;
    for (std::size_t k = 0; k < part.mass.size(); ++k) {
      if (k == 0 || by_columns(part.mass[k - 1], part.mass[k])) {
        ++starts[part.mass[k].column + 1];
        rows.push_back(part.mass[k].row);
        values.push_back(0);
      }
      values.back() += part.mass[k].value;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    trilinos_klu_defaults(&common_);
    symbolic_ = trilinos_klu_analyze(size_, starts.data(), rows.data(), &common_);
    numeric_ = trilinos_klu_factor(starts.data(), rows.data(), values.data(), symbolic_, &common_);
  }
  ~MassFactors() {
    trilinos_klu_free_numeric(&numeric_, &common_);
    trilinos_klu_free_symbolic(&symbolic_, &common_);
  }
  MassFactors(const MassFactors&) = delete;
  MassFactors& operator=(const MassFactors&) = delete;

  [[nodiscard]] bool is_singular() const { return numeric_ == nullptr; }

  void solve(std::vector<double>& x) {
    trilinos_klu_solve(symbolic_, numeric_, size_, 1, x.data(), &common_);
  }

 private:
  int size_;
  trilinos_klu_common common_{};
  trilinos_klu_symbolic* symbolic_ = nullptr;
  trilinos_klu_numeric* numeric_ = nullptr;
};

Cliques cliques_of(const std::vector<MassPart>& parts, FclibNumbering numbering) {
  Cliques cliques;
  for (const MassPart& part : parts) {
    std::vector<int>& contacts = cliques.emplace_back();
    for (const SparseEntry& entry : part.directions) {
      const int contact = numbering.contact(entry.column);
      if (contacts.empty() || contacts.back() != contact) contacts.push_back(contact);
    }
  }
  return cliques;
}

/// Adds Hᵀ M⁻¹ H of one part, a column at a time.
void add_part(const MassPart& part, MassFactors& factors, FclibNumbering numbering,
              BlockMatrix& w) {
  std::vector<double> v(part.unknowns.size());
  for (auto next = part.directions.begin(); next != part.directions.end();) {
    const int column = next->column;
    std::ranges::fill(v, 0.0);
    for (; next != part.directions.end() && next->column == column; ++next)
      v[next->row] += next->value;
    factors.solve(v);
    int contact = -1;
    Mat3* block = nullptr;
    for (const auto& [unknown, row, value] : part.directions) {
      if (numbering.contact(row) != contact || block == nullptr) {
        contact = numbering.contact(row);
        block = &w.blocks[w.find(contact, numbering.contact(column))];
      }
      (*block)[numbering.axis(row)][numbering.axis(column)] += value * v[unknown];
    }
  }
}

}  // namespace

StoredProblem condense(const GlobalProblem& global, FclibNumbering numbering,
                       const FclibDatasets& file) {
  const std::vector<MassPart> parts = parts_of(global);
  auto pattern = BlockMatrix::coupling(global.directions.columns / numbering.dimension,
                                       cliques_of(parts, numbering), max_stored_blocks);
  if (!pattern) {
    file.refuse("fclib_global", fmt::format("its W would have over {} blocks", max_stored_blocks),
                "Solve a smaller problem");
  }

  std::vector<double> free = global.offset;
  for (const MassPart& part : parts) {
    MassFactors factors(part);
    if (factors.is_singular()) {
      file.refuse("fclib_global/M",
                  fmt::format("it is singular in the part that has row {}", part.unknowns[0]));
    }
    std::vector<double> v(part.unknowns.size());
    std::ranges::transform(part.unknowns, v.begin(), [&](int i) { return global.force[i]; });
    factors.solve(v);
    for (const auto& [unknown, row, value] : part.directions) free[row] += value * v[unknown];
    add_part(part, factors, numbering, *pattern);
  }
  return {.delassus = std::move(*pattern), .free_velocity = numbering.to_contacts(free)};
}

}  // namespace cairn
