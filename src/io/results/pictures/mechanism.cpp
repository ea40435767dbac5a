#include "io/results/pictures/mechanism.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "geometry/bounding_box.hpp"
#include "io/results/layout.hpp"
#include "io/results/pictures/tessellation.hpp"
#include "io/results/pictures/vtk_series.hpp"

namespace cairn {

void write_mechanism(const std::filesystem::path& folder, double time, Fields fields,
                     const Communicator& ranks) {
  constexpr double share_of_extent = 0.04;
  constexpr int sphere_divisions = 3;
  BoundingBox box = BoundingBox::around(fields.mesh.nodes);
  double longest = 0;
  for (const Vec3& motion : fields.velocity) longest = std::max(longest, norm(motion));
  for (const Particle& particle : fields.particles) {
    box.include(BoundingBox{particle.centre, particle.centre}.grown(frobenius_norm(particle.axes)));
    longest = std::max(longest, norm(particle.velocity) + frobenius_norm(particle.axes_rate));
  }
  std::array corners{box.upper, -box.lower};
  ranks.max_each(flat(std::span(corners)));
  const double scale = share_of_extent * norm(corners[0] + corners[1]) / ranks.max(longest);

  for (std::size_t i = 0; i < fields.velocity.size(); ++i) {
    fields.displacement[i] = scale * std::exchange(fields.velocity[i], {});
    fields.mesh.nodes[i] += fields.displacement[i];
  }
  for (Particle& particle : fields.particles) {
    particle.starting_centre = particle.centre;
    particle.starting_axes = particle.axes;
    particle.centre += scale * std::exchange(particle.velocity, {});
    particle.axes += scale * std::exchange(particle.axes_rate, {});
  }
  VtkSeries series(folder, layout::mechanism_series, ranks);
  series.add_frame(time,
                   [&] { return body_piece(fields, ranks.rank(), unit_sphere(sphere_divisions)); });
  series.flush();
}

}  // namespace cairn
