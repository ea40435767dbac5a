#include "io/report/capacity_section.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "io/report/chart.hpp"
#include "io/report/html.hpp"
#include "io/report/table_rows.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

constexpr std::size_t max_charts = 6;
constexpr std::size_t max_points = 4000;

/// A table's vector at each time.
using Series = std::map<double, Vec3>;

Series read_series(const std::filesystem::path& folder, const SavedDeck& deck,
                   const std::string& section, std::string_view kind, const std::string& name,
                   const std::string& prefix) {
  const std::vector<std::string> names = deck.names_in_section(section);
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  TableRows rows(folder / kind / (layout::safe_stem(name, index) + ".csv"));
  const std::array columns{rows.column("time"), rows.column(prefix + "x"),
                           rows.column(prefix + "y"), rows.column(prefix + "z")};
  Series series;
  while (rows.next()) {
    const Vec3 vector{rows[columns[1]], rows[columns[2]], rows[columns[3]]};
    if (std::isfinite(squared_norm(vector))) series[rows[columns[0]]] = vector;
  }
  return series;
}

/// Both along the greatest force, while that acts. A place counts from its first row.
std::string loop_chart(const std::string& title, const Series& forces, const Series& motion,
                       bool is_place, const std::string& whose) {
  if (forces.empty() || motion.empty()) return {};
  const Vec3 greatest = std::ranges::max_element(forces, {}, [](const auto& row) {
                          return norm(row.second);
                        })->second;
  if (greatest == Vec3{}) return {};
  const Vec3 along = normalized(greatest);
  const Vec3 start = is_place ? motion.begin()->second : Vec3{};
  std::vector<Sample> all;
  for (const auto& [time, force] : forces) {
    const auto row = motion.find(time);
    if (row != motion.end() && force != Vec3{})
      all.push_back({dot(row->second - start, along), dot(force, along)});
  }
  const auto [least, most] = std::ranges::minmax_element(all, {}, &Sample::time);
  if (all.empty() || least->time == most->time) return {};  // it never moved
  Chart chart{.title = title,
              .curves{{"greatest " + number_text(norm(greatest), 4)}},
              .across = "displacement of " + whose};
  for (std::size_t i = 0; i < all.size(); i += 1 + all.size() / max_points)
    chart.curves[0].points.push_back(all[i]);
  return chart_html(chart);
}

}  // namespace

std::string capacity_section(const std::filesystem::path& folder, const RunResults& results) {
  std::error_code ignored;
  if (!exists(folder / layout::interfaces, ignored)) return {};
  const SavedDeck& deck = results.deck;
  const std::vector<std::string> probes = deck.names_in_section("Probes");
  std::vector<std::string> charts;
  for (const std::string& load : deck.names_in_section("Loads")) {
    const std::string type = deck.text({"Loads", load, "Type"});
    if (type == "Fixed" || type == "Pretension" || charts.size() >= max_charts) continue;
    const std::string group = deck.text({"Loads", load, "Group"});
    const auto probe = std::ranges::find(probes, group, [&](const std::string& name) {
      return deck.text({"Probes", name, "Group"});
    });
    const bool has_probe = probe != probes.end();
    charts.push_back(
        loop_chart("Load " + load, read_series(folder, deck, "Loads", layout::loads, load, "f"),
                   has_probe ? read_series(folder, deck, "Probes", layout::probes, *probe, "u")
                             : read_series(folder, deck, "Bodies", layout::groups, group, ""),
                   !has_probe, has_probe ? *probe : group));
  }
  for (const std::string& group : deck.names_in_section("Bodies")) {
    const bool pushes =
        deck.is_obstacle(group) && deck.vector({"Bodies", group, "Motion", "Direction"}) != Vec3{};
    if (!pushes || charts.size() >= max_charts) continue;
    Series forces = read_series(folder, deck, "Bodies", layout::groups, group, "f");
    for (auto& [time, force] : forces) force = -force;
    if (group == results.ground.name() && deck.vector({"Gravity"}) != Vec3{})
      continue;  // it carries the bodies
    charts.push_back(loop_chart("Obstacle " + group, forces,
                                read_series(folder, deck, "Bodies", layout::groups, group, ""),
                                true, group));
  }
  std::string html;
  for (const std::string& chart : charts) html += chart;
  if (html.empty()) return {};
  return "<p>Force against displacement, both along the greatest force. The displacement is that "
         "of the first probe on the "
         "loaded group, or else of the group's centre since the first step.</p>\n<div class=two>" +
         html + "</div>\n";
}

}  // namespace cairn
