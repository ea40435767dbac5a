#include "geometry/shape_contact.hpp"

#include <algorithm>
#include <utility>

#include "geometry/round/round_contact.hpp"

namespace cairn {
namespace {

void surface_on_plane(const Surface& surface, const Plane& plane, double reach,
                      std::vector<ContactPoint>& contacts) {
  const SurfaceTopology& topology = surface.topology();
  const auto positions = surface.positions();
  for (int node = 0; node < std::ssize(positions); ++node) {
    const double gap = plane.distance_to(positions[node]);
    if (gap > reach || (topology.stays_flat && topology.nodes[node].is_between)) continue;
    contacts.push_back({.key = {.feature = node},
                        .first = SurfacePoint::at_node(node),
                        .point = positions[node],
                        .normal = plane.normal,
                        .gap = gap,
                        .size = topology.nodes[node].size});
  }
}

void swap_sides(ContactPoint& contact) {
  contact.point = second_point(contact);
  contact.normal = -contact.normal;
  std::swap(contact.first, contact.second);
}

/// How much further than the true surface its facets are searched.
double margin_of(const Surface& surface) { return 1.5 * surface.topology().sag; }

double deepest_of(std::span<const ContactPoint> contacts) {
  double overlap = 0;
  for (const ContactPoint& contact : contacts) overlap = std::max(overlap, -contact.gap);
  return overlap;
}

}  // namespace

void PairMemory::list_near(const IndexedShape& first, const IndexedShape& second, double distance,
                           bool mortar) {
  const bool has_plane = std::holds_alternative<const Plane*>(second.posed);
  if (has_plane || (first.index == nullptr && second.index == nullptr)) return;
  lists = std::make_unique<Lists>();
  for (const SurfaceIndex* index : {first.index, second.index}) {
    if (index != nullptr) distance += margin_of(*index->surface);
  }
  if (first.index != nullptr && second.index != nullptr) {
    lists->features = find_near_features(*first.index, *second.index, distance);
    if (mortar && !first.index->surface->topology().stays_flat) {
      lists->facing = facing_faces(*first.index->surface, *second.index, distance);
    }
    return;
  }
  const SurfaceIndex& index = first.index != nullptr ? *first.index : *second.index;
  const PosedShape& round = first.index != nullptr ? second.posed : first.posed;
  index.faces.for_each_overlap(std::get<const Ellipsoid*>(round)->bounds().grown(distance),
                               [&](int face) { lists->faces.push_back(face); });
}

double ShapeContact::find(const PosedShape& first, const PosedShape& second, PairMemory& memory,
                          const Scale& scale, std::vector<ContactPoint>& contacts) {
  contacts.clear();
  if (const auto* const* round = std::get_if<const Ellipsoid*>(&first)) {
    return ellipsoid_on(**round, second, memory, scale, contacts);
  }
  if (const auto* const* round = std::get_if<const Ellipsoid*>(&second)) {
    const double overlap = ellipsoid_on(**round, first, memory, scale, contacts);
    std::ranges::for_each(contacts, swap_sides);
    return overlap;
  }
  const Surface& surface = *std::get<const Surface*>(first);
  if (const auto* const* plane = std::get_if<const Plane*>(&second)) {
    return on_plane(surface, **plane, memory, scale, contacts);
  }
  return on_surface(surface, *std::get<const Surface*>(second), *memory.lists, scale.reach,
                    contacts);
}

double ShapeContact::ellipsoid_on(const Ellipsoid& round, const PosedShape& other,
                                  PairMemory& memory, const Scale& scale,
                                  std::vector<ContactPoint>& contacts) {
  const double reach = scale.reach + scale.flush;
  std::optional<ContactPoint> only;
  double overlap = 0;
  if (const auto* const* ellipsoid = std::get_if<const Ellipsoid*>(&other)) {
    // Two spheres have a closed form, and so nothing to keep.
    Vec3 unkept;
    const bool are_spheres = round.radius > 0 && (*ellipsoid)->radius > 0;
    only = ellipsoid_on_ellipsoid(round, **ellipsoid, reach, are_spheres ? unkept : memory.axis);
  } else if (const auto* const* plane = std::get_if<const Plane*>(&other)) {
    only = ellipsoid_on_plane(round, (*plane)->point, (*plane)->normal, reach);
  } else {
    const Surface& surface = *std::get<const Surface*>(other);
    PairMemory::Lists& lists = *memory.lists;
    const double margin = margin_of(surface);
    ellipsoid_on_surface(round, surface, lists.faces, reach + margin, scale.flush, contacts);
    for (ContactPoint& contact : contacts) contact.size = scale.size;
    overlap = margin == 0
                  ? deepest_of(contacts)
                  : curves_.refine(&round, other, reach, scale.flush, contacts, lists.curved_terms);
    // Only a step that reaches well beyond what is flush can whip a node that far.
    if (!surface.topology().stays_flat && !contacts.empty() && reach > 8 * scale.flush) {
      add_node_guards(round, surface, lists.faces, scale.flush, reach, contacts);
    }
  }
  if (only) contacts.push_back(*only);
  for (ContactPoint& contact : contacts) contact.size = scale.size;
  return only ? deepest_of(contacts) : overlap;
}

double ShapeContact::on_plane(const Surface& surface, const Plane& plane, PairMemory& memory,
                              const Scale& scale, std::vector<ContactPoint>& contacts) {
  const double reach = scale.reach + scale.flush;
  surface_on_plane(surface, plane, reach + margin_of(surface), contacts);
  const SurfaceTopology& topology = surface.topology();
  if (topology.element_faces.empty() || contacts.empty()) return deepest_of(contacts);
  if (!memory.lists) memory.lists = std::make_unique<PairMemory::Lists>();
  const double overlap = topology.sag == 0 ? deepest_of(contacts)
                                           : curves_.refine(&surface, &plane, reach, scale.flush,
                                                            contacts, memory.lists->curved_terms);
  if (topology.stays_flat) return overlap;
  // An even pressure pulls on the corners of a quadratic face, which contact at nodes cannot do.
  MortarRows& rows = mortar_.integrate(surface, plane, {.reach = reach, .flush = scale.flush});
  return rows.empty() ? overlap
                      : rows.finish(&plane, reach, scale.flush, contacts, memory.lists->terms);
}

double ShapeContact::at_points(const Surface& first, const Surface& second,
                               PairMemory::Lists& lists, double reach,
                               std::vector<ContactPoint>& contacts) {
  const double margin = margin_of(first) + margin_of(second);
  const double overlap = surfaces_.find(first, second, lists.features, reach + margin, contacts);
  if (margin == 0) return overlap;
  const ContactLimits limits = surfaces_.limits(first, second, reach);
  return curves_.refine(&first, &second, limits.reach, limits.flush, contacts, lists.curved_terms);
}

double ShapeContact::on_surface(const Surface& first, const Surface& second,
                                PairMemory::Lists& lists, double reach,
                                std::vector<ContactPoint>& contacts) {
  if (lists.facing.empty()) return at_points(first, second, lists, reach, contacts);
  const ContactLimits limits = surfaces_.limits(first, second, reach);
  const double margin = margin_of(first) + margin_of(second);
  if (!first.bounds().grown(limits.reach + margin).overlaps(second.bounds())) return 0;
  MortarRows& rows = mortar_.integrate(first, second, lists.facing, limits);
  lists.mismatch = rows.greatest_sag();
  double overlap = 0;
  if (!mortar_.needs_no_points()) {
    overlap = at_points(first, second, lists, reach, contacts);
    rows.confirm_by_points(overlap);
  }
  return rows.empty() ? overlap
                      : rows.finish(&second, limits.reach, limits.flush, contacts, lists.terms);
}

}  // namespace cairn
