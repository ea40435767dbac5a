// Written against version 0.1.0, like oscillator.cpp beside it. Neither may ever need a change. It
// includes each public header of that version, and uses the names that have since got others.

#include <iostream>

#include "body/kinematics.hpp"
#include "body/material.hpp"
#include "constraint/settings.hpp"
#include "core/communicator.hpp"
#include "core/element_face.hpp"
#include "core/error.hpp"
#include "core/lattice.hpp"
#include "core/mat3.hpp"
#include "core/runtime.hpp"
#include "core/signal.hpp"
#include "core/timer.hpp"
#include "core/vec3.hpp"
#include "dynamics/energy_balance.hpp"
#include "dynamics/model.hpp"
#include "dynamics/observations.hpp"
#include "dynamics/own_load.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/state/archive.hpp"
#include "geometry/facets.hpp"
#include "io/checkpoint/checkpointer.hpp"
#include "io/checkpoint/checkpoints.hpp"
#include "io/checkpoint/digest.hpp"
#include "io/checkpoint/manifest.hpp"
#include "io/checkpoint/model_record.hpp"
#include "io/checkpoint/pieces.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/sources.hpp"
#include "io/deck_value.hpp"
#include "io/output_settings.hpp"
#include "io/results/csv.hpp"
#include "io/results/exodus_file.hpp"
#include "io/results/exodus_frame.hpp"
#include "io/results/exodus_series.hpp"
#include "io/results/folder.hpp"
#include "io/results/histories.hpp"
#include "io/results/obstacle_series.hpp"
#include "io/results/picture_plan.hpp"
#include "io/results/pictures.hpp"
#include "io/results/record_run.hpp"
#include "io/results/recorder.hpp"
#include "io/results/rewind.hpp"
#include "io/results/schedule.hpp"
#include "io/results/summary.hpp"
#include "io/results/vtk_collection.hpp"
#include "io/results/vtk_pictures.hpp"
#include "io/results/vtk_piece.hpp"
#include "io/results/vtk_series.hpp"
#include "mesh/element.hpp"
#include "mesh/mesh.hpp"
#include "parallel/settings.hpp"
#include "solver/settings.hpp"

int main(int argc, char** argv) {
  using namespace cairn;
  const Runtime runtime(argc, argv);
  const Communicator ranks;

  Model model{.time = {1e-3, 1}};
  model.materials["stone"] = Material{1000, 1e9, 0.25, 1e-4};
  model.contact =
      ContactSettings{0.3, 0, 0, {}, ContactMethod::mortar, 0, Bonding::at_start, 0, 0, 0, 0, 0, 0};
  model.solver.pqn.form = PqnForm::report;
  model.groups = {{"block", Kinematics::rigid, BoxShape{{0.1, 0.1, 0.1}}, "stone"}};
  model.gauges = {{"line", {0.25, 0, 0}, {1, 0, 0}}};
  const ContactPair pair{"pair", {"a", "b"}, 0.5, {}, {}, {}, {}, {}, {}, {}, 7.0};
  static_assert(most_element_nodes == 20);
  if (!model.solver.follows_report() || pair.crushing_force != 7.0) return 1;

  // 1 N on 1 kg, with a restart halfway.
  const OwnLoad push = [](double /*time*/, const LoadedBody& /*body*/) {
    return BodyForce{{1, 0, 0}};
  };
  Simulation first(model, ranks);
  first.add_load(push);
  first.run_until(0.5);
  const Checkpoints checkpoints("pushed", ranks);
  checkpoints.save(first, "");
  std::vector<std::string> faults;
  Simulation second(model, *checkpoints.latest(faults)->open(), ranks);
  second.add_load(push);
  second.run_until(1);
  const Passage passed = second.gauges().front();
  std::cout << passed.mass << ' ' << second.groups().front().centre[0] << '\n';
}
