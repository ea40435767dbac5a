#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "body/body.hpp"
#include "constraint/contact.hpp"

namespace cairn {

/// Which body of a pair leads it. The pair's contacts are on that body's host.
///
/// The body of the group with fewer nodes to a body leads, so that a plate under many grains does
/// not gather their contacts on one rank. Between equals, the lower id leads if it is even. An
/// obstacle never leads. Checkpoints rely on this rule.
class PairOwnership {
 public:
  PairOwnership() = default;
  /// For each group, its first id and the mean count of nodes of its bodies.
  PairOwnership(std::vector<long long> first_ids, std::vector<double> sizes)
      : first_ids_(std::move(first_ids)), sizes_(std::move(sizes)) {}

  [[nodiscard]] bool first_leads(const BodyIdentity& first, const BodyIdentity& second) const {
    if (sizes_[first.group] != sizes_[second.group]) {
      return sizes_[first.group] < sizes_[second.group];
    }
    return (std::min(first.id, second.id) % 2 == 0) == (first.id < second.id);
  }

  /// An index into `bodies`.
  [[nodiscard]] int body_of(const ContactPartners& pair, std::span<const Body> bodies) const {
    const bool is_first = pair.on_obstacle() || first_leads(bodies[pair.first_body].identity,
                                                            bodies[pair.second_body].identity);
    return is_first ? pair.first_body : pair.second_body;
  }

  [[nodiscard]] long long id_of(const PairKey& pair) const {
    const bool is_first = pair.second < 0 || first_leads({pair.first, group_of(pair.first)},
                                                         {pair.second, group_of(pair.second)});
    return is_first ? pair.first : pair.second;
  }

  [[nodiscard]] int group_of(long long id) const {
    return static_cast<int>(std::ranges::upper_bound(first_ids_, id) - first_ids_.begin()) - 1;
  }
  [[nodiscard]] long long first_id(int group) const { return first_ids_[group]; }

 private:
  std::vector<long long> first_ids_;
  std::vector<double> sizes_;
};

}  // namespace cairn
