#pragma once

#include <algorithm>
#include <vector>

#include "core/communicator.hpp"

namespace cairn {

/// Items that are numbered from zero, those of one rank after those of the one before.
class RankRuns {
 public:
  RankRuns() = default;
  /// Collective.
  RankRuns(long long own, const Communicator& ranks) : rank_(ranks.rank()) {
    for (const long long count : ranks.all_gather(own)) starts_.push_back(starts_.back() + count);
  }

  [[nodiscard]] long long start_of(int rank) const { return starts_[rank]; }
  [[nodiscard]] long long first() const { return starts_[rank_]; }
  [[nodiscard]] int own() const { return static_cast<int>(starts_[rank_ + 1] - first()); }
  [[nodiscard]] long long total() const { return starts_.back(); }
  [[nodiscard]] bool owns(long long id) const { return id >= first() && id < first() + own(); }
  [[nodiscard]] int owner_of(long long id) const {
    return static_cast<int>(std::ranges::upper_bound(starts_, id) - starts_.begin()) - 1;
  }

 private:
  friend class StackedRuns;

  std::vector<long long> starts_{0};
  int rank_ = 0;
};

/// Several such numberings as one, in which a rank has its run of each part in turn.
class StackedRuns {
 public:
  /// Adds the next part.
  void add(const RankRuns& part) {
    whole_.rank_ = part.rank_;
    whole_.starts_.resize(part.starts_.size());
    std::vector<long long>& offsets = offsets_.emplace_back();
    for (std::size_t r = 0; r + 1 < part.starts_.size(); ++r)
      offsets.push_back(whole_.starts_[r + 1] - whole_.starts_[r]);
    for (std::size_t r = 0; r < part.starts_.size(); ++r) whole_.starts_[r] += part.starts_[r];
    parts_.push_back(part);
  }

  [[nodiscard]] const RankRuns& whole() const { return whole_; }
  [[nodiscard]] const RankRuns& part(int index) const { return parts_[index]; }
  /// Where a part starts among this rank's items.
  [[nodiscard]] int offset_of(int part) const {
    return static_cast<int>(offsets_[part][whole_.rank_]);
  }
  /// The number in the whole of an item of one part.
  [[nodiscard]] long long id_of(int part, long long id) const {
    const int owner = parts_[part].owner_of(id);
    return whole_.start_of(owner) + offsets_[part][owner] + id - parts_[part].start_of(owner);
  }

 private:
  std::vector<RankRuns> parts_;
  std::vector<std::vector<long long>> offsets_;  ///< of each part, in each rank's run
  RankRuns whole_;
};

}  // namespace cairn
