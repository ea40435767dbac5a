#include "distribution/workload.hpp"

#include "body/cost.hpp"

namespace cairn {
namespace {

/// The search, the law and the solver's vectors cost each contact the same. Its row of H costs by
/// its terms, of which an affine body has four.
double contact_cost(const Contact& contact) {
  int terms = 0;
  contact.for_each_side(
      [&](int /*body*/, const SurfacePoint& point, double /*sign*/) { terms += point.count; });
  return 2 + terms / 4.0;
}

/// Each product packs and unpacks a ghost's node twice.
constexpr double ghost_node_cost = 0.5;

}  // namespace

Workload workload_of(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  Workload work{.ghosts = ghost_node_cost * (bodies.node_count() - bodies.owned_node_count())};
  const Prototype* last = nullptr;  // equal bodies mostly stand together
  double cost = 0;
  for (const Body& body : bodies.owned()) {
    if (body.prototype != last) cost = step_cost(*(last = body.prototype));
    work.bodies += cost;
  }
  for (const Contact& contact : scene.contacts.contacts) {
    work.constraints += contact_cost(contact);
  }
  return work;
}

std::vector<double> led_work(const Scene& scene) {
  std::vector<double> work(scene.bodies.all().size());
  for (const Contact& contact : scene.contacts.contacts) {
    work[scene.ownership.body_of(contact, scene.bodies.all())] += contact_cost(contact);
  }
  scene.ghosts.body_halo<double>().add_to_owners(work);
  work.resize(scene.bodies.owned().size());
  return work;
}

}  // namespace cairn
