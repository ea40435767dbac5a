#include "constraint/contact_laws.hpp"

#include <algorithm>
#include <string_view>

namespace cairn {

ContactLaw ContactLaw::of(const ContactSettings& settings, const ContactPair& pair) {
  ContactLaw law;
  for (const LawParameter& number : law_parameters) {
    law.*number.in_law = (pair.*number.in_pair).value_or(settings.*number.in_settings);
  }
  const auto own = settings.initial_overlap_of_pairs.find(pair.name);
  law.initial_overlap =
      own != settings.initial_overlap_of_pairs.end() ? own->second : settings.initial_overlap;
  return law;
}

ContactLaws::ContactLaws(const ContactSettings& settings, std::span<const std::string> group_names)
    : usual_(ContactLaw::of(settings)), bonding_(settings.bonding) {
  note(usual_);
  std::map<std::string_view, int> groups;
  for (int g = 0; g < std::ssize(group_names); ++g) groups[group_names[g]] = g;
  for (const ContactPair& pair : settings.pairs) {
    note(pairs_[std::minmax(groups.at(pair.groups[0]), groups.at(pair.groups[1]))] =
             ContactLaw::of(settings, pair));
  }
}

void ContactLaws::note(const ContactLaw& law) {
  for (const LawParameter& number : law_parameters) {
    greatest_.*number.in_law = std::max(greatest_.*number.in_law, law.*number.in_law);
  }
  if (law.stiffness > 0) {
    longest_stretch_ = std::max(longest_stretch_, law.cohesion / law.stiffness);
  }
}

}  // namespace cairn
