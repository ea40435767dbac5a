#include "io/deck/interactions.hpp"

#include "constraint/contact_laws.hpp"
#include "io/deck/choices.hpp"
#include "io/deck/lists.hpp"

namespace cairn {
namespace {

using namespace lists;
using Teuchos::ParameterList;

ContactPair read_pair(const std::string& name, const ParameterList& list) {
  const auto groups = array_at<std::string>(list, "Groups");
  ContactPair pair{.name = name, .groups{groups[0], groups[1]}};
  for (const LawParameter& parameter : law_parameters) {
    pair.*parameter.in_pair = optional_at<double>(list, parameter.name);
  }
  return pair;
}

}  // namespace

ContactSettings read_contact(const ParameterList& list) {
  ContactSettings contact{
      .flush_tolerance = list.get<double>("Flush Tolerance"),
      .pairs = read_each(list, "Pairs", read_pair),
      .method = choice_value(contact_choices, text_at(list, "Method")),
      .bonding = choice_value(bonding_choices, text_at(list, "Bonding")),
      .initial_overlap = choice_value(overlap_choices, text_at(list, "Initial Overlap"))};
  for (const LawParameter& parameter : law_parameters) {
    contact.*parameter.in_settings = list.get<double>(parameter.name);
  }
  for (const ContactPair& pair : contact.pairs) {
    const ParameterList& own = list.sublist("Pairs").sublist(pair.name);
    if (const auto overlap = optional_at<std::string>(own, "Initial Overlap")) {
      contact.initial_overlap_of_pairs[pair.name] = choice_value(overlap_choices, *overlap);
    }
  }
  return contact;
}

Joint read_joint(const std::string& name, const ParameterList& list) {
  return {.name = name,
          .type = choice_value(joint_choices, text_at(list, "Type")),
          .groups = array_at<std::string>(list, "Groups"),
          .point = vector_at(list, "Point"),
          .other_point = vector_at(list, "Other Point"),
          .axis = vector_at(list, "Axis"),
          .radius = list.get<double>("Radius"),
          .collide = choice_value(yes_or_no, text_at(list, "Collide")),
          .array = read_array(list)};
}

Sink read_sink(const std::string& name, const ParameterList& list) {
  return {name, vector_at(list, "Lower"), vector_at(list, "Upper"),
          array_at<std::string>(list, "Groups")};
}

Gauge read_gauge(const std::string& name, const ParameterList& list) {
  return {name, vector_at(list, "Point"), vector_at(list, "Normal"), list.get<double>("Radius"),
          array_at<std::string>(list, "Groups")};
}

Probe read_probe(const std::string& name, const ParameterList& list) {
  Probe probe{name, text_at(list, "Group"), optional_at<int>(list, "Body")};
  if (list.isParameter("Point")) probe.point = vector_at(list, "Point");
  return probe;
}

}  // namespace cairn
