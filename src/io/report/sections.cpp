#include "io/report/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "io/report/chart.hpp"
#include "io/report/html.hpp"
#include "io/results/layout.hpp"
#include "io/results/progress.hpp"

namespace cairn {
namespace {

using HtmlRows = std::vector<std::vector<std::string>>;

/// Of one kind. The others have only their rows in the overview.
constexpr std::size_t max_charted = 16;
/// The charts of later ones are folded away.
constexpr std::size_t max_unfolded = 3;

struct EnergyColumn {
  const char* name;
  const char* label;
  int colour;
};

constexpr std::array<EnergyColumn, 3> energy_stores{
    {{"kinetic_energy", "kinetic", 0},
     {"strain_energy", "strain", 1},
     {"potential_change", "change in potential", 2}}};
constexpr std::array<EnergyColumn, 9> energy_flows{
    {{"obstacle_work", "work of obstacles", 0},
     {"load_work", "work of loads", 4},
     {"flow_energy", "poured in, less drained", 6},
     {"separation_work", "work of separation", 7},
     {"friction_loss", "lost to friction", 1},
     {"impact_loss", "lost to impact and cracking", 3},
     {"damping_loss", "lost to damping", 2},
     {"joint_loss", "lost in joints", 5},
     {"plastic_work", "lost to plastic flow", 6}}};

/// Those that are not zero throughout.
std::string energy_chart(const char* title, const Traces& traces,
                         std::span<const EnergyColumn> columns) {
  Chart chart{title, {}};
  for (const auto& [name, label, colour] : columns) {
    if (!traces[name].is_zero()) chart.curves.push_back({label, &traces[name], colour});
  }
  return chart_html(chart);
}

std::string balance_table(const StepHistory& history) {
  const double error = history.traces["energy_error"].last().value;
  std::vector<std::pair<std::string, double>> parts;
  double kept = error;
  double both_ways = 0;  // what was given and what was taken, which are equal but for the error
  for (const EnergyColumn& flow : energy_flows) {
    const Trace& trace = history.traces[flow.name];
    if (trace.is_zero()) continue;
    const double energy = parts.emplace_back(flow.label, trace.last().value).second;
    kept += std::string_view(flow.name).ends_with("_loss") ? -energy : energy;
    both_ways += std::abs(energy);
  }
  parts.emplace_back(kept < 0 ? "released from stored energy" : "added to stored energy",
                     std::abs(kept));
  both_ways += std::abs(kept);

  HtmlRows rows{{"Since the start", "Energy", "Share"}};
  const bool has_shares = both_ways > 10 * std::abs(error);
  for (const auto& [label, energy] : parts) {
    rows.push_back({label, number_text(energy, 5),
                    has_shares ? fmt::format("{:.1f}%", 200 * std::abs(energy) / both_ways) : ""});
  }
  rows.push_back({"<b>error of the balance</b>", number_text(error), ""});
  return html_table(rows);
}

std::string vector_chart(const char* title, const Traces& traces, const std::string& prefix) {
  Chart chart{title, {}, true};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    chart.curves.push_back({name, &traces[prefix + name], axis});
  }
  return chart_html(chart);
}

std::string scalar_chart(const char* title, const char* label, const Trace& trace, bool is_narrow) {
  return chart_html({title, {{label, &trace}}, is_narrow});
}

/// A table has only some of these.
std::string charts_of(const Traces& traces, std::string_view kind) {
  return (traces["drift"].empty() ? vector_chart("Displacement", traces, "d")
                                  : vector_chart("Relative displacement", traces, "r")) +
         vector_chart("Velocity", traces, "v") +
         vector_chart(kind == layout::groups ? "Contact force" : "Force", traces, "f") +
         vector_chart("Moment", traces, "m") +
         scalar_chart("Opening", "opening", traces["opening"], true) +
         scalar_chart("Stress", "von Mises", traces["von_mises"], true) +
         scalar_chart("Bodies", "since the start", traces["bodies"], true) +
         scalar_chart("Mass", "since the start", traces["mass"], true);
}

std::string overview_of(const TableSet& set) {
  struct CollisionShape {
    const char* heading;
    const char* trace;
    bool is_peak;
  };
  constexpr std::array<CollisionShape, 10> figures{
      {{"Last displacement", "distance", false},
       {"Largest displacement", "distance", true},
       {"Last relative displacement", "drift", false},
       {"Largest relative displacement", "drift", true},
       {"Largest speed", "speed", true},
       {"Last force", "force", false},
       {"Largest force", "force", true},
       {"Largest stress", "von_mises", true},
       {"Bodies", "bodies", false},
       {"Mass", "mass", false}}};
  HtmlRows rows{{"Name"}};
  for (const NamedTable& table : set.tables) rows.push_back({html_text(table.name)});
  for (const CollisionShape& figure : figures) {
    const auto lacks = [&](const NamedTable& table) { return table.traces[figure.trace].empty(); };
    if (std::ranges::all_of(set.tables, lacks)) continue;
    rows[0].emplace_back(figure.heading);
    for (std::size_t t = 0; t < set.tables.size(); ++t) {
      const Trace& trace = set.tables[t].traces[figure.trace];
      const Sample& sample = figure.is_peak ? trace.peak() : trace.last();
      rows[t + 1].push_back(trace.empty() ? "" : number_text(sample.value));
    }
  }
  return html_table(rows);
}

std::string introduction_to(std::string_view kind) {
  if (kind == layout::groups) {
    return "Each group's centre of mass, from the end of the first step, and the contact force on "
           "it "
           "from all other groups.";
  }
  if (kind == layout::loads)
    return "Each load, or a support's reaction, and its moment about the origin.";
  if (kind == layout::joints)
    return "The reaction on each joint's first group. Copies share a curve.";
  if (kind == layout::probes) return "Each probe's material point, from where it started.";
  return kind == layout::sinks ? "What each sink has removed."
                               : "What has crossed each gauge, less what has come back.";
}

}  // namespace

std::string energy_section(const StepHistory& history) {
  const Traces& traces = history.traces;
  const std::string stored = energy_chart("Stored energy", traces, energy_stores);
  if (!history.has_balance()) return stored.empty() ? "" : "<div class=two>" + stored + "</div>\n";
  return "<p>Each work and each loss is summed on its own, from every step's impulses and mean "
         "velocities. The error is what they leave unexplained.</p>\n<div class=two>" +
         energy_chart("Work and losses", traces, energy_flows) + stored + balance_table(history) +
         scalar_chart("Error of the balance", "stored − work + losses", traces["energy_error"],
                      false) +
         "</div>\n";
}

std::string tables_section(const RunResults& results, std::string_view kind) {
  const TableSet& set = results.tables.at(kind);
  if (set.tables.empty() || results.history.steps == 0) return {};
  const auto is_obstacle = [&](const NamedTable* table) {
    return kind == layout::groups && results.deck.is_obstacle(table->name);
  };
  std::vector<const NamedTable*> charted;
  for (const NamedTable& table : set.tables) charted.push_back(&table);
  std::ranges::stable_sort(charted, {}, is_obstacle);
  charted.resize(std::min(charted.size(), max_charted));

  std::string html = "<p>" + introduction_to(kind);
  if (!charted.front()->traces["drift"].empty()) {
    html += " Relative displacements are on <q>" + html_text(results.ground.name()) +
            "</q>, the obstacle that bears the most.";
  }
  html += "</p>\n" + overview_of(set);
  for (std::size_t t = 0; t < charted.size(); ++t) {
    html += fmt::format(
        "<details{}><summary><span class=name>{}</span>{}</summary><div "
        "class=three>{}</div></details>\n",
        t < max_unfolded && !is_obstacle(charted[t]) ? " open" : "", html_text(charted[t]->name),
        is_obstacle(charted[t]) ? "<small>obstacle</small>" : "",
        charts_of(charted[t]->traces, kind));
  }
  if (const std::size_t more = set.tables.size() + set.left_out - charted.size(); more > 0) {
    html += fmt::format("<p>{} more have their histories only in the folder <code>{}</code>.</p>\n",
                        count_text(static_cast<double>(more)), kind);
  }
  return html;
}

std::string solver_section(const RunResults& results) {
  if (results.history.steps == 0) return {};
  const Traces& traces = results.history.traces;
  const auto chart = [&](const char* title, const char* column) {
    const Trace& trace = traces[column];
    const std::string label = fmt::format("mean {}, greatest {}", number_text(trace.mean()),
                                          number_text(trace.greatest().value));
    return scalar_chart(title, label.c_str(), trace, false);
  };
  std::optional<double> tolerance = results.deck.number({"Solver", "Tolerance"});
  if (tolerance && *tolerance <= 0) tolerance.reset();
  return "<p>The merit measures how far a step's forces are from the contact law.</p>\n<div "
         "class=two>" +
         chart("Iterations in a step", "iterations") +
         chart_html(
             {"Merit", {{"at the end of a step", &traces["merit"]}}, false, true, tolerance}) +
         chart("Contacts", "contacts") + chart("Deepest overlap", "penetration") + "</div>\n";
}

std::string cost_section(const RunFacts& facts) {
  double all = 0;
  for (const auto& [phase, seconds] : facts.phase_seconds) all += seconds;
  if (all <= 0) return "<p>The run has not recorded its times.</p>\n";
  HtmlRows rows{{"Phase", "Seconds", "Share", ""}};
  for (const auto& [phase, seconds] : facts.phase_seconds) {
    rows.push_back(
        {html_text(phase), fmt::format("{:.2f}", seconds),
         fmt::format("{:.1f}%", 100 * seconds / all),
         fmt::format("<div class=bar><i style='width:{:.1f}%'></i></div>", 100 * seconds / all)});
  }
  const double first = facts["first_step"].value_or(0);
  return fmt::format("<p>{} of wall-clock time{}, and {} MB of memory.{}</p>\n{}",
                     duration_text(facts["wall_seconds"].value_or(all)),
                     first > 0 ? " since the restart at step " + count_text(first) : "",
                     count_text(facts["peak_memory_bytes"].value_or(0) / 1e6),
                     facts["ranks"].value_or(1) > 1
                         ? " Each phase is given for the rank that took longest over it."
                         : "",
                     html_table(rows));
}

}  // namespace cairn
