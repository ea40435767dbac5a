#include "model/validation/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "constraint/contact_laws.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

/// Two names of groups, in the order of the alphabet.
using GroupNames = std::pair<std::string, std::string>;

void check_law(const std::string& path, const ContactLaw& law) {
  if (law.interface.is_given() && law.cohesion > 0) {
    throw InputError(path + "/Cohesion",
                     "these contacts have an Interface, which has its own strength",
                     "Set it to 0 for them, and give Interface/Tensile Strength");
  }
  if (law.restitution > 0 && law.indents()) {
    throw InputError(path + "/Restitution",
                     "a contact with a Stiffness or a Crushing Force rebounds by its own law",
                     "Set it to 0 for these contacts");
  }
}

void check_groups_can_touch(const std::string& path, const ContactPair& pair,
                            const GroupsByName& groups) {
  const Kinematics first = require_entry(path, pair.groups[0], groups, "Bodies")->kinematics;
  const Kinematics second = require_entry(path, pair.groups[1], groups, "Bodies")->kinematics;
  if (first != Kinematics::obstacle || second != Kinematics::obstacle) return;
  throw InputError(path,
                   fmt::format("{} and {} are both obstacles, which pass through each other",
                               in_quotes(pair.groups[0]), in_quotes(pair.groups[1])),
                   "Name a group of moving bodies, or remove the pair");
}

void check_pairs(const Model& model) {
  const GroupsByName groups = groups_by_name(model);
  std::map<GroupNames, std::string> pair_of;
  for (const ContactPair& pair : model.contact.pairs) {
    const std::string path = "Contact/Pairs/" + pair.name;
    check_groups_can_touch(path + "/Groups", pair, groups);
    const auto [earlier, is_new] =
        pair_of.emplace(std::minmax(pair.groups[0], pair.groups[1]), pair.name);
    if (!is_new) {
      throw InputError(path + "/Groups",
                       fmt::format("the pair {} has the same groups", in_quotes(earlier->second)),
                       "Merge the two, as the order of the groups does not matter");
    }
    check_law(path, ContactLaw::of(model.contact, pair));
  }
}

}  // namespace

void validate_contact(const Model& model) {
  check_law("Contact", ContactLaw::of(model.contact));
  check_pairs(model);
  const auto has_spring = [](const ContactPair& pair) { return pair.stiffness.value_or(0) > 0; };
  if (model.contact.damping > 0 && model.contact.stiffness == 0 &&
      std::ranges::none_of(model.contact.pairs, has_spring)) {
    throw InputError("Contact/Damping", "no contact has a Stiffness for it to act on",
                     "Give one, or damp the bodies by their material's Damping");
  }
}

}  // namespace cairn
