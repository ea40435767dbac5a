#include "model/validation/checks.hpp"

#include <fmt/core.h>

#include <set>

#include "core/error.hpp"
#include "core/names.hpp"
#include "model/validation/values.hpp"

namespace cairn {
namespace {

void check_counted_groups(const std::string& path, const std::vector<std::string>& names,
                          const GroupsByName& groups) {
  for (const std::string& name : names) {
    if (require_entry(path, name, groups, "Bodies")->kinematics != Kinematics::obstacle) continue;
    throw InputError(path, in_quotes(name) + " is an obstacle", "Name only moving bodies");
  }
}

void check_probe(const std::string& path, const Probe& probe, const GroupsByName& groups) {
  check_counted_groups(path + "/Group", {probe.group}, groups);
  const Group& group = *groups.at(probe.group);
  if (probe.point && group.pour) {
    throw InputError(path + "/Point", "poured bodies have no place at the start",
                     "Remove it, and choose one by Body");
  }
  if (!probe.relative_to.empty() &&
      require_entry(path + "/Relative To", probe.relative_to, groups, "Bodies")->kinematics !=
          Kinematics::obstacle) {
    throw InputError(path + "/Relative To", in_quotes(probe.relative_to) + " is no obstacle",
                     "Name one, such as a shaking table");
  }
  if (!probe.body) return;
  const double count = body_count(group);
  if (*probe.body >= 0 && *probe.body < count) return;
  throw InputError(path + "/Body",
                   fmt::format("{} has no body {}", in_quotes(group.name), *probe.body),
                   fmt::format("Count within the group, from 0 to {:.0f}", count - 1));
}

}  // namespace

void validate_flows(const Model& model) {
  const GroupsByName groups = groups_by_name(model);
  std::set<std::string> names;
  for (const Sink& sink : model.sinks) {
    const std::string path = require_new_name("Sinks", sink.name, names);
    require_box(path, sink.lower, sink.upper);
    check_counted_groups(path + "/Groups", sink.groups, groups);
  }
  names.clear();
  for (const Gauge& gauge : model.gauges) {
    const std::string path = require_new_name("Gauges", gauge.name, names);
    check_counted_groups(path + "/Groups", gauge.groups, groups);
  }
  names.clear();
  for (const Probe& probe : model.probes) {
    check_probe(require_new_name("Probes", probe.name, names), probe, groups);
  }
}

}  // namespace cairn
