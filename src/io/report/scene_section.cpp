#include "io/report/scene_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "geometry/bounding_box.hpp"
#include "io/report/canvas.hpp"
#include "io/report/html.hpp"
#include "io/results/pictures/base64.hpp"

namespace cairn {
namespace {

/// The greatest value of a field, and whose it is.
struct FieldPeak {
  double value = 0;
  long long body = 0;
};

FieldPeak peak_of(const Scenery& scenery, float Shading::*field) {
  FieldPeak peak{-1, 0};
  const auto offer = [&](const Shading& shading, long long body) {
    if (shading.*field > peak.value) peak = {shading.*field, body};
  };
  for (const Scenery::Face& face : scenery.faces) {
    for (const int node : face.nodes) offer(scenery.shadings[node], face.body);
  }
  for (const Scenery::Round& round : scenery.rounds) offer(round.shading, round.body);
  return peak;
}

double min_body_size(const Scenery& scenery) {
  std::map<long long, BoundingBox> boxes;
  for (const Scenery::Face& face : scenery.faces) {
    BoundingBox& box = boxes[face.body];
    for (const int node : face.nodes) box.include(scenery.nodes[node]);
  }
  double least = BoundingBox::far;
  for (const auto& [body, box] : boxes) {
    least = std::min(least, std::ranges::min((box.upper - box.lower).components));
  }
  for (const Scenery::Round& round : scenery.rounds) {
    for (const Vec3& axis : transposed(round.axes).rows) least = std::min(least, 2 * norm(axis));
  }
  return least;
}

std::string triad_of(const Mat3& view) {
  std::string svg = "<svg class=triad viewBox='-40 -40 80 80' aria-hidden=true>";
  for (int axis = 0; axis < 3; ++axis) {
    const double x = view[0][axis];
    const double y = -view[1][axis];
    const double beyond = 24 + 8 / std::max(std::hypot(x, y), 0.1);
    svg += fmt::format("<path d='M0 0L{:.1f} {:.1f}'/><text x={:.1f} y={:.1f}>{}</text>", 24 * x,
                       24 * y, beyond * x, beyond * y, "xyz"[axis]);
  }
  return svg + "</svg>";
}

std::string picture_of(const Canvas& canvas, float Shading::*field, const FieldPeak& peak,
                       std::string_view title, bool shows_all = false) {
  // A few hot spots would leave all else in one colour.
  const double usual = canvas.quantile(field, 0.95);
  const bool is_cut = !shows_all && usual > 0 && peak.value > 1.5 * usual;
  const double top = is_cut ? usual : peak.value;
  std::string stops;
  for (const Colour& colour : colour_scale) {
    stops += fmt::format(",rgb({},{},{})", colour[0], colour[1], colour[2]);
  }
  return fmt::format(
      "<figure class=scene><figcaption><b>{0}</b></figcaption><div class=view>"
      "<img alt='The bodies, coloured by: {0}' width={2} height={3} "
      "src='data:image/png;base64,{4}'>{5}"
      "</div><div class=scale style='background:linear-gradient(90deg{6})'></div>"
      "<div "
      "class=marks><span>0</span><span>{7}</span><span>{8}{9}</span></div><p>{1}</p></figure>\n",
      title,
      peak.value > 0
          ? fmt::format("The greatest is {}, in body {}.", number_text(peak.value), peak.body)
          : "It is zero throughout.",
      Canvas::width, Canvas::height, base64_of(canvas.png(field, top)), triad_of(canvas.view()),
      stops, number_text(top / 2), number_text(top), is_cut ? " or more" : "");
}

SceneSection pictures_of(const Scenery& scenery, const Vec3& up, const Ground& ground) {
  if (scenery.faces.empty() && scenery.rounds.empty()) {
    return {fmt::format("<p>There is no body at time {}.</p>\n", number_text(scenery.time, 6))};
  }
  const Canvas canvas(scenery, up);
  const FieldPeak stress = peak_of(scenery, &Shading::stress);
  const FieldPeak distance = peak_of(scenery, &Shading::distance);
  return {
      fmt::format("<p>At time {}, true to scale. {} A rigid or pseudo-rigid "
                  "body has one mean stress.</p>\n<div class=two>{}{}</div>\n",
                  number_text(scenery.time, 6), scenery.omissions,
                  picture_of(canvas, &Shading::stress, stress, "Von Mises stress"),
                  picture_of(canvas, &Shading::distance, distance,
                             ground.moves() ? "Displacement relative to " + html_text(ground.name())
                                            : "Displacement")),
      scenery.time, distance.value, stress.value, min_body_size(scenery)};
}

std::string joints_of(Scenery scenery, const std::filesystem::path& folder, const Vec3& up) {
  const double radius = std::min(
      min_body_size(scenery) / 5,
      norm(BoundingBox::around(scenery.nodes).upper - BoundingBox::around(scenery.nodes).lower) /
          80);
  scenery.rounds = read_joint_points(folder, scenery.time);
  if (scenery.rounds.empty()) return {};
  for (Scenery::Round& round : scenery.rounds) round.axes = Mat3::diagonal(radius);
  std::ranges::fill(scenery.shadings, Shading{});
  const Canvas canvas(scenery, up);
  const FieldPeak damage = peak_of(scenery, &Shading::stress);
  return "<p>The points of the joints between faces, as balls.</p>\n<div class=two>" +
         picture_of(canvas, &Shading::distance, peak_of(scenery, &Shading::distance),
                    "Opening of the joints", true) +
         (damage.value > 0
              ? picture_of(canvas, &Shading::stress, damage, "Damage of the joints", true)
              : "") +
         "</div>\n";
}

std::string mechanism_of(const std::filesystem::path& folder, const Vec3& up) {
  const std::optional<Scenery> scenery = read_mechanism(folder);
  if (!scenery) return {};
  return "<p>How it collapses from there. The motion is scaled so that it can be seen.</p>\n<div "
         "class=two>" +
         picture_of(Canvas(*scenery, up), &Shading::distance, peak_of(*scenery, &Shading::distance),
                    "Mechanism", true) +
         "</div>\n";
}

}  // namespace

SceneSection scene_section(const std::filesystem::path& folder, const Vec3& up,
                           const Ground& ground) {
  std::string faults;
  for (const auto read : {read_vtk_scenery, read_exodus_scenery}) {
    try {
      const auto scenery = read(folder, ground);
      if (!scenery) continue;
      SceneSection section = pictures_of(*scenery, up, ground);
      section.html += joints_of(*scenery, folder, up) + mechanism_of(folder, up);
      return section;
    } catch (const RunError& error) {
      faults += "<p>" + html_text(error.what()) + "</p>\n";
    }
  }
  return {faults.empty() ? "<p>The folder has no pictures. A run takes them if "
                           "<code>Output/Formats</code> names <code>VTK</code> or "
                           "<code>Exodus</code>.</p>\n"
                         : faults};
}

}  // namespace cairn
