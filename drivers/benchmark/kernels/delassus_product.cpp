#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "bound.hpp"
#include "constraint/find_contacts.hpp"
#include "constraint/problem/build_problem.hpp"
#include "draws.hpp"
#include "model/validate.hpp"
#include "setup/populate.hpp"
#include "setup/population.hpp"
#include "solver/packed/packed_delassus.hpp"

namespace cairn {
namespace {

enum class Grain { sphere, ellipsoid };
enum class Numbering { by_place, at_random };  ///< as an Array numbers its bodies, or a Pour
enum class Form { exact, packed };             ///< for the merit, or for GMRES and the sweeps

/// side³ rigid bodies, each of which touches six others.
Model touching_lattice(Grain grain, Numbering numbering, int side) {
  const Vec3 radii = grain == Grain::sphere ? Vec3{1, 1, 1} : Vec3{0.9, 0.5, 1};
  std::vector<Placement> places(side * side * side);
  for (int i = 0; i < std::ssize(places); ++i) {
    const std::array cell{i % side, i / side % side, i / side / side};
    for (int axis = 0; axis < 3; ++axis) places[i].centre[axis] = 2 * radii[axis] * cell[axis];
  }
  if (numbering == Numbering::at_random) std::ranges::shuffle(places, std::mt19937());

  Model model{.gravity = {0, 0, -10}, .time = {.step = 1e-3, .end = 1}};
  model.materials["grain"] = {.density = 1};
  model.contact.friction = 0.3;
  model.groups = {{.name = "grains",
                   .kinematics = Kinematics::rigid,
                   .shape = grain == Grain::sphere ? Shape(SphereShape{1}) : EllipsoidShape{radii},
                   .material = "grain",
                   .placements = std::make_shared<std::vector<Placement>>(std::move(places))}};
  return model;
}

/// U = H M⁻¹ Hᵀ R in two passes over the contacts. R and U are doubles, and the rest are in the
/// form's precision. Each pass reads a contact's two bodies' indices, its normal and, unless they
/// are spheres, its two arms; one reads R and the other writes U. A body's six velocities are
/// written once and read once, and its M⁻¹ is read.
LeastWork min_product_work(Grain grain, Form form, double contacts, double bodies,
                           bool is_in_cache) {
  const bool is_sphere = grain == Grain::sphere;
  const double number_bytes = form == Form::exact ? sizeof(double) : sizeof(float);
  const double row_bytes = 8 + number_bytes * (is_sphere ? 3 : 9);
  const double body_bytes = number_bytes * (2 * 6 + (is_sphere ? 2 : 7));
  // A pass turns one vector by the frame, takes a cross product for each arm, and adds on each
  // side.
  const double pass_flops = 15 + (is_sphere ? 9 : 18) + 12;
  return {.items = contacts,
          .bytes = 2 * row_bytes + 2 * 24 + body_bytes * bodies / contacts,
          // The peak is for doubles, and a register holds twice as many floats.
          .flops = (2 * pass_flops + (is_sphere ? 6 : 18) * bodies / contacts) * number_bytes /
                   sizeof(double),
          .is_in_cache = is_in_cache};
}

constexpr int side_in_cache = 8;    // 1,344 contacts
constexpr int side_in_memory = 72;  // 1.1 million

void delassus(benchmark::State& state, Grain grain, Numbering numbering, int side,
              Form form = Form::exact) {
  const Model model = touching_lattice(grain, numbering, side);
  validate(model);
  Scene scene(model, build_obstacles(model), Communicator());
  Population(model, scene).place_bodies(model, scene);
  const auto step = StepContext::uniform(1, model.time.step, model.gravity);
  scene.bodies.advance(step.length / 2);
  scene.bodies.compute_free_velocity(step);
  scene.options.keeps_distant = true;
  find_contacts(step, 0, scene.options, scene.search, scene.history, scene.joints, scene.interfaces,
                scene.contacts);
  build_problem(scene.options, scene.contacts, scene.joints, scene.problem);
  const ContactProblem problem = scene.problem.view();

  Draws draws;
  std::vector<Vec3> impulses(problem.size());
  std::ranges::generate(impulses, [&] { return draws.vector(); });
  std::vector<Vec3> velocities(problem.size());
  const LeastWork least =
      min_product_work(grain, form, problem.size(), side * side * side, side == side_in_cache);
  if (form == Form::exact)
    return time_beside_bound(state, least,
                             [&] { problem.delassus.multiply(impulses, velocities); });
  PackedDelassus* const packed = problem.delassus.packed(nullptr);
  if (packed == nullptr) return state.SkipWithError("the lattice has no packed form");
  time_beside_bound(state, least, [&] { packed->multiply(impulses, velocities); });
}

/// A fixed count of products, as the search for a count would build the scene several times.
void take_few_products(benchmark::internal::Benchmark* product) { product->Iterations(25); }

BENCHMARK_CAPTURE(delassus, spheres_in_cache, Grain::sphere, Numbering::at_random, side_in_cache);
BENCHMARK_CAPTURE(delassus, spheres_in_memory, Grain::sphere, Numbering::by_place, side_in_memory)
    ->Apply(take_few_products);
BENCHMARK_CAPTURE(delassus, spheres_shuffled, Grain::sphere, Numbering::at_random, side_in_memory)
    ->Apply(take_few_products);
BENCHMARK_CAPTURE(delassus, ellipsoids_in_cache, Grain::ellipsoid, Numbering::at_random,
                  side_in_cache);
BENCHMARK_CAPTURE(delassus, ellipsoids_in_memory, Grain::ellipsoid, Numbering::by_place,
                  side_in_memory)
    ->Apply(take_few_products);
BENCHMARK_CAPTURE(delassus, ellipsoids_shuffled, Grain::ellipsoid, Numbering::at_random,
                  side_in_memory)
    ->Apply(take_few_products);

// The packed form is the same for any rigid shape.
BENCHMARK_CAPTURE(delassus, packed_in_cache, Grain::ellipsoid, Numbering::at_random, side_in_cache,
                  Form::packed);
BENCHMARK_CAPTURE(delassus, packed_in_memory, Grain::ellipsoid, Numbering::by_place, side_in_memory,
                  Form::packed)
    ->Apply(take_few_products);
BENCHMARK_CAPTURE(delassus, packed_shuffled, Grain::ellipsoid, Numbering::at_random, side_in_memory,
                  Form::packed)
    ->Apply(take_few_products);

}  // namespace
}  // namespace cairn
