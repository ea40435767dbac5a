#pragma once

#include <compare>
#include <cstdlib>

#include "geometry/contact_point.hpp"

namespace cairn {

/// Names a pair on any rank and at any step: two bodies' ids, or a body's id and −1 − the index of
/// an obstacle.
struct PairKey {
  long long first = 0;
  long long second = 0;

  bool operator==(const PairKey&) const = default;

  /// Pairs with obstacles come first, in the order of bodies and then of obstacles.
  std::strong_ordering operator<=>(const PairKey& other) const {
    if ((second < 0) != (other.second < 0)) return second <=> other.second;
    if (first != other.first) return first <=> other.first;
    return std::abs(second) <=> std::abs(other.second);
  }
};

/// Two bodies, a body and itself, or a body and an obstacle, which is always second.
struct ContactPartners {
  PairKey pair{};
  int first_body = 0;   ///< an index into Bodies::all()
  int second_body = 0;  ///< the same, unless the second is an obstacle

  [[nodiscard]] bool on_obstacle() const { return pair.second < 0; }
  [[nodiscard]] bool is_one_body() const { return pair.first == pair.second; }
  [[nodiscard]] int obstacle() const { return static_cast<int>(-1 - pair.second); }
};

/// Calls visit(begin, end) for the run of each pair, in contacts that are in the order of theirs.
template <class Contacts, class Visit>
void for_each_pair(const Contacts& contacts, const Visit& visit) {
  const auto count = static_cast<int>(contacts.size());
  for (int begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && contacts[end].pair == contacts[begin].pair) ++end;
    visit(begin, end);
  }
}

/// A contact point between partners. Its points are on the bodies' entries in the nodal arrays.
struct Contact : ContactPartners {
  ContactPoint geometry{};

  /// Calls visit(body, point, sign) for each moving body. The impulse on it is sign · R.
  template <class Visit>
  void for_each_side(const Visit& visit) const {
    visit(first_body, geometry.first, 1.0);
    if (!on_obstacle()) visit(second_body, geometry.second, -1.0);
  }
};

}  // namespace cairn
