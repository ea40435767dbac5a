#include "model/parameters/describe.hpp"

namespace cairn {
namespace {

using namespace rules;

void describe_interface(ParameterVisitor& visit, InterfaceSettings& interface,
                        const std::string& meaning, const std::string& inherited) {
  visit.section("Interface", optional(), meaning, [&] {
#define CAIRN_DESCRIBE(member, name, range, own) \
  visit(name, interface.member, optional(range), inherited.empty() ? std::string(own) : inherited);
    CAIRN_INTERFACE_NUMBERS(CAIRN_DESCRIBE)
#undef CAIRN_DESCRIBE
  });
}

void describe_pair(ParameterVisitor& visit, ContactPair& pair,
                   std::map<std::string, InitialOverlap>& overlaps) {
  const std::string inherited = "As under Contact.";
  visit("Groups", pair.groups, required(),
        "Names under Bodies, in either order. One name twice means the contacts within a group.");
#define CAIRN_DESCRIBE(member, name, range, meaning) \
  visit(name, pair.member, optional(range), inherited);
  CAIRN_CONTACT_LAW_NUMBERS(CAIRN_DESCRIBE)
#undef CAIRN_DESCRIBE
  std::optional<InitialOverlap> overlap;
  if (overlaps.contains(pair.name)) overlap = overlaps[pair.name];
  visit.choice("Initial Overlap", overlap, overlap_choices, optional(), inherited);
  if (overlap) overlaps[pair.name] = *overlap;
  visit.choice("Law", pair.law, law_choices, optional(), inherited);
  visit.choice("Collide", pair.collide, yes_or_no, optional(), inherited);
  visit.choice("Tied", pair.tied, yes_or_no, optional(), inherited);
  describe_interface(visit, pair.interface, "The joints between the two groups.",
                     "As under Contact/Interface.");
}

}  // namespace

void describe_contact(ParameterVisitor& visit, ContactSettings& contact) {
  visit.section("Contact", defaulted(), "The law at every contact that Pairs does not name.", [&] {
    visit.choice("Method", contact.method, contact_choices, defaulted(),
                 "Between meshes. Mortar integrates the gap over the faces that overlap. Node To "
                 "Surface sets nodes against faces, and edges against edges.");
#define CAIRN_DESCRIBE(member, name, range, meaning) \
  visit(name, contact.member, defaulted(range), meaning);
    CAIRN_CONTACT_LAW_NUMBERS(CAIRN_DESCRIBE)
#undef CAIRN_DESCRIBE
    visit.choice("Law", contact.law, law_choices, defaulted(),
                 "With Hertz-Mindlin, a round body's contacts are springs, from the two materials "
                 "and Restitution. Those between faceted shapes stay rigid.");
    visit.choice("Bonding", contact.bonding, bonding_choices, defaulted(),
                 "Which contacts get a bond: those that touch at the start, as in mortar, or any "
                 "while it touches, as in damp sand.");
    visit("Flush Tolerance", contact.flush_tolerance, defaulted(not_negative),
          "The highest step between two bodies that a third slides over, as if their edges were "
          "chamfered. 0 chooses 1/2000 of a cube's edge. At most 1/20 of a body's shortest surface "
          "edge is used. It has no effect on spheres and ellipsoids, which have no edges.");
    visit.choice(
        "Initial Overlap", contact.initial_overlap, overlap_choices, defaulted(),
        "What becomes of an overlap at the start. Automatic moves the bodies apart, and where they "
        "cannot move it takes the overlap up as strain, less the error of faceting. With "
        "Interference it all becomes strain, and with Ignore it counts as touching.");
    visit.choice("Collide", contact.collide, yes_or_no, defaulted(),
                 "With No, bodies pass through each other. Joints still hold.");
    visit.choice("Tied", contact.tied, yes_or_no, defaulted(),
                 "With Yes, faces that touch at the start never part or slide, whether their "
                 "meshes match or not.");
    describe_interface(
        visit, contact.interface,
        "A mortared or glued joint between faces that touch at the start, for each unit of area.",
        "");
    visit.each("Pairs", contact.pairs,
               "The law between two groups. What it leaves out stays as under Contact.",
               [&](ParameterVisitor& /*same*/, ContactPair& pair) {
                 describe_pair(visit, pair, contact.initial_overlap_of_pairs);
               });
  });
}

}  // namespace cairn
