#include "io/report/report.hpp"

#include <fmt/core.h>

#include "io/report/capacity_section.hpp"
#include "io/report/html.hpp"
#include "io/report/page_assets.hpp"
#include "io/report/scene_section.hpp"
#include "io/report/sections.hpp"
#include "io/report/verdicts.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

/// A longer deck is of a model that a script made, and nobody reads it.
constexpr std::size_t longest_shown_deck = 200'000;

std::string verdict_list(const std::vector<Verdict>& verdicts) {
  std::string html = "<ul class=verdicts>\n";
  for (const Verdict& verdict : verdicts) {
    html +=
        fmt::format("<li id=verdict-{} class={}><b>{}</b> {}</li>\n", verdict.topic,
                    verdict.level_name(), html_text(verdict.headline), html_text(verdict.detail));
  }
  return html + "</ul>\n";
}

std::string key_figures(const RunResults& results, const SceneSection& scene) {
  std::string html;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  };
  const auto count = [&](const char* key) {
    return results.facts[key] ? count_text(*results.facts[key]) : "";
  };
  const auto number = [](std::optional<double> value) { return value ? number_text(*value) : ""; };
  const std::string when = " at time " + number_text(scene.time, 6);
  add((results.ground.moves() ? "Peak relative displacement" : "Peak displacement") + when,
      number(scene.largest_displacement));
  add("Peak stress" + when, number(scene.largest_stress));
  add("Bodies", count("bodies"));
  add("Unknowns", count("dofs"));
  add("Time step", number(results.deck.number({"Time", "Step"})));
  add("Solver", html_text(results.deck.text({"Solver", "Method"})));
  if (results.facts["ranks"]) add("Ranks × threads", count("ranks") + " × " + count("threads"));
  return "<dl>" + html + "</dl>\n";
}

std::string deck_section(const SavedDeck& deck) {
  if (deck.xml().empty() || deck.xml().size() > longest_shown_deck) return {};
  return "<details><summary>As it ran, with every default filled in</summary><pre>" +
         html_text(deck.xml()) + "</pre></details>\n";
}

}  // namespace

Report make_report(const std::filesystem::path& folder) {
  const RunResults results = read_run_results(folder);
  const SceneSection scene =
      scene_section(folder, -results.deck.vector({"Gravity"}), results.ground);
  const std::vector<Verdict> verdicts = verdicts_on(results, scene.min_body_size);

  std::string links;
  std::string sections;
  const auto add = [&](const char* heading, const std::string& html) {
    if (html.empty()) return;
    links += fmt::format("<a href='#{0}'>{0}</a>", heading);
    sections += fmt::format("<section id={0}><h2>{0}</h2>\n{1}</section>\n", heading, html);
  };
  add("Scene", scene.html);
  add("Capacity", capacity_section(folder, results));
  add("Energy", energy_section(results.history));
  add("Groups", tables_section(results, layout::groups));
  add("Probes", tables_section(results, layout::probes));
  add("Loads", tables_section(results, layout::loads));
  add("Joints", tables_section(results, layout::joints));
  add("Sinks", tables_section(results, layout::sinks));
  add("Gauges", tables_section(results, layout::gauges));
  add("Solver", solver_section(results));
  add("Time", cost_section(results.facts));
  add("Deck", deck_section(results.deck));

  Report report;
  report.html = fmt::format(
      "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<link rel=icon href='data:,'><title>{0} – Cairn report</title>\n<style>{1}</style></head>\n"
      "<body><header><h1>{0}</h1><p>A report on a Cairn run. All values are in the deck's "
      "units.</p>\n"
      "<nav>{2}</nav></header>\n<main>\n{3}{4}{5}</main>\n"
      "<footer>A curve keeps the least and the greatest value of each short stretch of time, so no "
      "peak is lost. The run's CSV files have every step.</footer>\n"
      "<script>{6}</script></body></html>\n",
      html_text(results.title), page_style, links, verdict_list(verdicts),
      key_figures(results, scene), sections, page_script);
  for (const Verdict& verdict : verdicts) report.headlines.push_back(verdict.headline);
  return report;
}

}  // namespace cairn
