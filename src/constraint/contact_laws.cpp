#include "constraint/contact_laws.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "constraint/interfaces/bond_law.hpp"

namespace cairn {

ContactLaw ContactLaw::of(const ContactSettings& settings, const ContactPair& pair) {
  ContactLaw law;
#define CAIRN_INHERIT(member, ...) law.member = pair.member.value_or(settings.member);
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_INHERIT)
#undef CAIRN_INHERIT
  const auto own = settings.initial_overlap_of_pairs.find(pair.name);
  law.initial_overlap =
      own != settings.initial_overlap_of_pairs.end() ? own->second : settings.initial_overlap;
  law.collide = pair.collide.value_or(settings.collide);
  law.is_tied = pair.tied.value_or(settings.tied && !pair.interface.is_given());
  if (law.is_tied) return law;
#define CAIRN_INHERIT(member, ...) \
  law.interface.member = pair.interface.member ? pair.interface.member : settings.interface.member;
  CAIRN_INTERFACE_NUMBERS(CAIRN_INHERIT)
#undef CAIRN_INHERIT
  law.peak_friction =
      std::exchange(law.friction, law.interface.residual_friction.value_or(law.friction));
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
  greatest_.is_tied = greatest_.is_tied || law.is_tied;
  if (law.has_joints()) {
    if (law.interface.is_given()) greatest_.interface = law.interface;
    widen(features_of_bonds(law));
    longest_stretch_ = std::max(longest_stretch_, widest_opening(law));
  }
  widen(law);
}

void ContactLaws::widen(const ContactLaw& law) {
#define CAIRN_WIDEN(member, ...) greatest_.member = std::max(greatest_.member, law.member);
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_WIDEN)
#undef CAIRN_WIDEN
  if (law.stiffness > 0) {
    longest_stretch_ = std::max(longest_stretch_, law.cohesion / law.stiffness);
  }
}

}  // namespace cairn
