#include "io/report/run_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/rotation.hpp"
#include "io/report/table_rows.hpp"
#include "io/results/files.hpp"
#include "io/results/folder_lock.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Of one kind. A page with more would help nobody.
constexpr std::size_t max_tables = 100;
constexpr double max_tilt = 1;  ///< of a table, in radians

/// Follows the columns of a table into traces.
class ColumnFollower {
 public:
  ColumnFollower(const TableRows& rows, Traces& traces) : rows_(rows), time_(rows.column("time")) {
    for (const std::string& name : rows.names()) traces_.push_back(&traces.add(name));
  }

  /// Takes the present row, and returns its time.
  double take() {
    for (int c = 0; c < std::ssize(traces_); ++c) traces_[c]->add(rows_[time_], rows_[c]);
    return rows_[time_];
  }

 private:
  const TableRows& rows_;
  int time_;
  std::vector<Trace*> traces_;
};

/// Follows the energies of history.csv. A column that it lacks counts as zero.
class EnergyFollower {
 public:
  explicit EnergyFollower(const TableRows& rows) : rows_(rows) {
    for (const char* name :
         {"kinetic_energy", "strain_energy", "potential_energy", "load_work", "obstacle_work",
          "flow_energy", "separation_work", "friction_loss", "impact_loss", "damping_loss",
          "joint_loss", "energy_error", "plastic_work"}) {
      columns_.push_back(rows.column(name));
    }
  }

  /// Takes the present row.
  void take(double time, EnergyFindings& findings) {
    const auto at = [&](int k) { return std::isnan(rows_[columns_[k]]) ? 0 : rows_[columns_[k]]; };
    const Energies now{at(0), at(1), at(2)};
    EnergyBalance balance{at(3), at(4), at(5), at(6), at(7), at(8), at(9), at(10)};
    balance.plastic_work = at(12);
    if (!findings.is_known) starting_energy_ = balance.error(now) - at(11);
    balance.starting_energy = starting_energy_;
    const double error = std::max(findings.error, std::abs(at(11)));
    findings.include(time, now, balance);
    findings.error = error;
    // The table does not tell the bodies' flush tolerance, which is about this share of a height.
    findings.negligible = 1e-4 * findings.stored;
  }

 private:
  const TableRows& rows_;
  std::vector<int> columns_;
  double starting_energy_ = 0;
};

void note_damage(const TableRows& rows, std::string_view file, RunResults& results) {
  if (rows.damaged() == 0) return;
  results.faults.push_back(fmt::format(
      "{} is damaged in {} of its lines, where numbers are left out.", file, rows.damaged()));
}

void read_history(const fs::path& file, RunResults& results) {
  TableRows rows(file);
  if (rows.column("time") < 0) {
    throw InputError(file.string(), "its first line does not name the column 'time' between commas",
                     "Put back the file as Cairn wrote it");
  }
  StepHistory& history = results.history;
  ColumnFollower follower(rows, history.traces);
  EnergyFollower energies(rows);
  const Trace& potential = history.traces["potential_energy"];
  Trace& potential_change = history.traces.add("potential_change");
  const int converged = rows.column("converged");
  const int merit = rows.column("merit");
  const double tolerance = results.deck.number({"Solver", "Tolerance"}).value_or(1e-8);
  while (rows.next()) {
    const double time = follower.take();
    potential_change.add(time, potential.last().value - potential.first().value);
    energies.take(time, history.energy);
    ++history.steps;
    if (std::isnan(rows[converged]) ? rows[merit] <= tolerance : rows[converged] != 0) continue;
    if (history.unconverged_steps++ == 0) history.first_unconverged_time = time;
  }
  note_damage(rows, layout::history, results);
  if (const double steps = results.facts["steps"].value_or(0);
      static_cast<double>(history.steps) < steps) {
    results.faults.push_back(fmt::format("{} has whole rows for only {} of {:.0f} steps.",
                                         layout::history, history.steps, steps));
  }
}

/// Three columns of a table, such as vx, vy and vz.
class VectorColumns {
 public:
  VectorColumns(const TableRows& rows, const std::string& prefix)
      : rows_(rows),
        at_{rows.column(prefix + "x"), rows.column(prefix + "y"), rows.column(prefix + "z")} {}

  [[nodiscard]] bool exist() const { return at_[0] >= 0; }
  /// In the present row.
  [[nodiscard]] Vec3 operator()() const { return {rows_[at_[0]], rows_[at_[1]], rows_[at_[2]]}; }

 private:
  const TableRows& rows_;
  std::array<int, 3> at_;
};

/// The traces of a vector's components and of its length.
class VectorTraces {
 public:
  VectorTraces(Traces& traces, const std::string& prefix, const std::string& length)
      : traces_{&traces.add(prefix + "x"), &traces.add(prefix + "y"), &traces.add(prefix + "z"),
                &traces.add(length)} {}

  void add(double time, const Vec3& vector) {
    for (int i = 0; i < 4; ++i) traces_[i]->add(time, i < 3 ? vector[i] : norm(vector));
  }

 private:
  std::array<Trace*, 4> traces_;
};

Traces read_table(const fs::path& folder, const std::string& file, const Ground& ground,
                  RunResults& results) {
  TableRows rows(folder / file);
  Traces traces;
  ColumnFollower follower(rows, traces);
  const VectorColumns place(rows, "");
  const VectorColumns displacement(rows, "u");
  const VectorColumns velocity(rows, "v");
  const VectorColumns force(rows, "f");
  VectorTraces shifts(traces, "d", "distance");
  VectorTraces drifts(traces, "r", "drift");
  Trace& speeds = traces.add("speed");
  Trace& forces = traces.add("force");
  std::optional<Vec3> start;
  Vec3 start_on_ground;
  while (rows.next()) {
    const double time = follower.take();
    if (!start) {
      start = place();
      start_on_ground = displacement.exist() ? place() - displacement()
                                             : ground.motion_at(time).inverse_of(place());
    }
    const Vec3 shift = displacement.exist() ? displacement() : place() - *start;
    shifts.add(time, shift);
    if (ground.is_known_at(time))
      drifts.add(time, ground.motion_at(time).inverse_of(place()) - start_on_ground);
    speeds.add(time, norm(velocity()));
    forces.add(time, norm(force()));
  }
  note_damage(rows, file, results);
  return traces;
}

/// Of one obstacle group, by time, wherever they are not zero.
std::map<double, double> read_angles(const fs::path& folder, std::ptrdiff_t group) {
  std::map<double, double> angles;
  TableRows rows(folder / layout::turns);
  const std::array columns{rows.column("time"), rows.column("group"), rows.column("angle")};
  while (rows.next()) {
    if (rows[columns[1]] == static_cast<double>(group)) angles[rows[columns[0]]] = rows[columns[2]];
  }
  return angles;
}

/// The obstacle that bears the greatest mean force, if it moves, and is no drum that turns over.
Ground read_ground(const fs::path& folder, const SavedDeck& deck) {
  std::vector<std::string> names = deck.names_in_section("Bodies");
  names.resize(std::min(names.size(), max_tables));
  const std::vector<std::string> files = layout::table_files(layout::groups, names);
  std::vector<double> impulses(names.size());
  for (std::size_t g = 0; g < names.size(); ++g) {
    if (!deck.is_obstacle(names[g])) continue;
    TableRows rows(folder / files[g]);
    for (const VectorColumns force(rows, "f"); rows.next();) impulses[g] += norm(force());
  }
  const auto most = std::ranges::max_element(impulses);
  if (most == impulses.end() || !(*most > 0)) return {};
  const std::string& name = names[most - impulses.begin()];
  std::map<double, double> angles = read_angles(folder, most - impulses.begin());
  const bool turns = !deck.text({"Bodies", name, "Motion", "Angular Velocity"}).empty();
  const auto is_overturned = [](const auto& row) { return !(std::abs(row.second) < max_tilt); };
  if (turns && (angles.empty() || std::ranges::any_of(angles, is_overturned))) return {};
  const Vec3 axis = turns ? normalized(deck.vector({"Bodies", name, "Motion", "Axis"})) : Vec3{};

  Ground ground(name);
  TableRows rows(folder / files[most - impulses.begin()]);
  const int time = rows.column("time");
  const VectorColumns place(rows, "");
  const VectorColumns velocity(rows, "v");
  Vec3 start = deck.vector({"Bodies", name, "Position"});
  bool has_moved = turns;
  while (rows.next()) {
    // The table of an Array has the mean place of its copies, which is not in the deck.
    const Vec3 travel = rows[time] * velocity();
    if (!ground.moves() && norm(place() - start) > 2 * norm(travel)) start = place() - travel;
    const Mat3 turn = rotation_matrix(turns ? angles[rows[time]] * axis : Vec3{});
    ground.add(rows[time], {turn, place() - turn * start});
    has_moved = has_moved || place() != start;
  }
  return has_moved ? ground : Ground();
}

/// The deck's section for a folder of tables.
std::string section_of(std::string_view kind) {
  if (kind == layout::groups) return "Bodies";
  std::string section(kind);
  section[0] = static_cast<char>(std::toupper(section[0]));
  return section;
}

TableSet read_tables(const fs::path& folder, std::string_view kind, RunResults& results) {
  std::vector<std::string> names = results.deck.names_in_section(section_of(kind));
  if (names.empty() && results.deck.xml().empty()) {
    for (const std::string& file : names_in(folder / kind)) {
      if (file.ends_with(".csv")) names.push_back(layout::percent_decoded(fs::path(file).stem()));
    }
    std::ranges::sort(names);
  }
  const std::vector<std::string> files = layout::table_files(kind, names);
  const Ground still;
  TableSet set{.tables{}, .left_out = names.size() - std::min(names.size(), max_tables)};
  for (std::size_t t = 0; t < names.size() - set.left_out; ++t) {
    std::error_code ignored;
    if (!exists(folder / files[t], ignored)) results.faults.push_back(files[t] + " is missing.");
    const bool is_carried = kind == layout::groups
                                ? !results.deck.is_obstacle(names[t])
                                : results.deck.text({"Probes", names[t], "Relative To"}).empty();
    set.tables.push_back(
        {names[t], read_table(folder, files[t], is_carried ? results.ground : still, results)});
  }
  return set;
}

std::vector<Verdict> saved_verdicts(const nlohmann::ordered_json& json) {
  std::vector<Verdict> verdicts;
  for (const auto& item : json.items()) {
    const auto text_of = [&](const char* key) {
      const auto found = item.value().find(key);
      return found != item.value().end() && found->is_string() ? found->get<std::string>() : "";
    };
    const auto* const level = std::ranges::find(Verdict::level_names, text_of("level"));
    if (level == Verdict::level_names.end()) continue;
    const std::string text = text_of("text");
    const std::size_t stop = std::min(text.find(". "), text.size());
    verdicts.push_back({item.key(),
                        static_cast<Verdict::Level>(level - Verdict::level_names.begin()),
                        text.substr(0, stop + 1), text.substr(std::min(stop + 2, text.size()))});
  }
  return verdicts;
}

/// Whether the file is there and sound.
bool read_facts(const fs::path& file, RunResults& results) {
  std::ifstream stream(file);
  if (!stream) return false;
  const auto json = nlohmann::ordered_json::parse(stream, nullptr, false);
  if (!json.is_object() || !json.contains("status") || !json["status"].is_string()) {
    results.faults.push_back(file.filename().string() + " is damaged, and is left out.");
    return false;
  }
  RunFacts& facts = results.facts;
  for (const auto& item : json.items()) {
    const auto& value = item.value();
    if (value.is_number()) facts.numbers[item.key()] = value.get<double>();
    if (item.key() == "status") facts.status = value.get<std::string>();
    if (item.key() == "error" && value.is_string()) facts.error = value.get<std::string>();
    if (item.key() == "verdicts") facts.verdicts = saved_verdicts(value);
    if (item.key() != "phase_seconds") continue;
    for (const auto& phase : value.items()) {
      if (phase.value().is_number()) facts.phase_seconds.emplace_back(phase.key(), phase.value());
    }
  }
  return true;
}

}  // namespace

RunResults read_run_results(const fs::path& folder) {
  std::error_code error;
  if (!is_directory(folder, error)) {
    throw InputError(folder.string(),
                     exists(folder, error) ? "this is not a folder" : "there is no such folder",
                     "Name the folder that 'cairn run' wrote with --output");
  }
  if (!is_regular_file(folder / layout::history, error)) {
    throw InputError(
        folder.string(), "the folder has no history.csv",
        "Name the folder that 'cairn run' wrote with --output, once the run has begun to step");
  }
  RunResults results;
  results.title = fs::canonical(folder, error).filename();
  results.deck = SavedDeck(folder);
  // A run that ends meanwhile writes its summary before it lets the folder go.
  const bool is_running = FolderLock::is_held(folder);
  if (!read_facts(folder / layout::summary, results)) {
    read_facts(folder / layout::progress, results);
    results.facts.status = is_running ? "running" : "stopped";
    if (!is_running && !results.faults.empty() && exists(folder / layout::summary, error))
      results.facts.status.clear();
  }
  results.ground = read_ground(folder, results.deck);
  read_history(folder / layout::history, results);
  for (const std::string_view kind : layout::table_folders) {
    results.tables[kind] = read_tables(folder, kind, results);
  }
  return results;
}

}  // namespace cairn
