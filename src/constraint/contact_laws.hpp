#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "constraint/settings.hpp"

namespace cairn {

/// See ContactSettings.
struct ContactLaw {
#define CAIRN_MEMBER(member, ...) double member = 0;
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_MEMBER)
#undef CAIRN_MEMBER
  InitialOverlap initial_overlap = InitialOverlap::automatic;
  bool collide = true;
  bool is_tied = false;
  /// Of the joints that are there at the start. Its residual friction is `friction`, which so holds
  /// for all other contacts.
  InterfaceSettings interface {};
  double peak_friction = 0;

  /// The law of all contacts, or that of a pair.
  [[nodiscard]] static ContactLaw of(const ContactSettings& settings, const ContactPair& pair = {});

  [[nodiscard]] bool has_joints() const { return is_tied || interface.is_given(); }
  [[nodiscard]] bool has_couple() const { return rolling_friction > 0 || spinning_friction > 0; }
  [[nodiscard]] bool has_springs() const { return stiffness > 0 || shear_stiffness > 0; }
  /// Whether overlap is part of the law, and so no error.
  [[nodiscard]] bool indents() const { return stiffness > 0 || crushing_force > 0; }
};

/// The law between any two groups.
class ContactLaws {
 public:
  /// Each name in the settings' pairs must be among `group_names`.
  ContactLaws(const ContactSettings& settings, std::span<const std::string> group_names);

  [[nodiscard]] const ContactLaw& between(int first_group, int second_group) const {
    const auto found = pairs_.find(std::minmax(first_group, second_group));
    return found == pairs_.end() ? usual_ : found->second;
  }
  /// Null if any two groups have a law of their own.
  [[nodiscard]] const ContactLaw* only() const { return pairs_.empty() ? &usual_ : nullptr; }

  /// Each number's greatest value in any law, which tells what the model uses.
  [[nodiscard]] const ContactLaw& greatest() const { return greatest_; }
  /// How far a spring stretches before its bond breaks.
  [[nodiscard]] double longest_stretch() const { return longest_stretch_; }
  [[nodiscard]] Bonding bonding() const { return bonding_; }

 private:
  void note(const ContactLaw& law);
  /// The part of that for the numbers of one contact.
  void widen(const ContactLaw& law);

  ContactLaw usual_;
  Bonding bonding_;
  ContactLaw greatest_;
  double longest_stretch_ = 0;
  std::map<std::pair<int, int>, ContactLaw> pairs_;
};

}  // namespace cairn
