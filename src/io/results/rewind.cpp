#include "io/results/rewind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "io/results/files.hpp"
#include "io/results/layout.hpp"
#include "io/results/pictures/exodus_file.hpp"
#include "io/results/pictures/vtk_collection.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Keeps the header and the whole rows up to `time`, and returns the time of the last, or zero.
double rewind_table(const fs::path& file, double time) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return 0;
  std::uintmax_t kept = 0;
  double last = 0;
  // A line that reaches the end of the file has lost its line break.
  for (std::string line; std::getline(stream, line) && !stream.eof(); kept += line.size() + 1) {
    if (kept == 0) continue;
    double row_time = 0;
    const auto error = std::from_chars(line.data(), line.data() + line.size(), row_time).ec;
    if (error != std::errc{} || row_time > time) break;
    last = row_time;
  }
  truncate_file(file, kept);
  return last;
}

void rewind_vtk(const fs::path& folder, double time) {
  long long frames = 0;
  for (const std::string_view series : layout::all_series) {
    frames = std::max(frames, rewind_collection(folder / series, time));
  }
  for (const std::string& name : names_in(folder / layout::frames)) {
    if (layout::is_frame_file(name) && layout::frame_number(name) >= frames) {
      remove_file(folder / layout::frames / name);
    }
  }
}

void rewind_exodus(const fs::path& folder, double time) {
  for (const std::string& name : names_in(folder)) {
    if (!layout::is_exodus_file(name)) continue;
    if (name.ends_with(draft_suffix) || !ExodusFile::rewind(folder / name, time)) {
      remove_file(folder / name);
    }
  }
}

void rewind_by_step(const fs::path& folder, long long step) {
  for (const std::string& name : names_in(folder / layout::checkpoints)) {
    const auto saved = layout::step_of_checkpoint(name);
    if (saved && (*saved > step || name.ends_with(draft_suffix))) {
      remove_folder(folder / layout::checkpoints / name);
    }
  }
  for (const std::string& name : names_in(folder / layout::problems)) {
    if (layout::is_problem_file(name) && layout::frame_number(name) > step) {
      remove_file(folder / layout::problems / name);
    }
  }
}

}  // namespace

std::vector<std::string> rewind_results(const ResultFolder& folder, const ResumePoint& point) {
  // What vouches for other files goes first.
  remove_file(folder.path() / layout::summary);
  remove_file(folder.path() / layout::report);
  for (const std::string_view file :
       {layout::final_state, layout::placements, layout::progress, layout::mechanism_series}) {
    remove_file(folder.path() / file);
    remove_file((folder.path() / file).concat(draft_suffix));
  }
  rewind_by_step(folder.path(), point.step);
  rewind_vtk(folder.path(), point.last_picture);
  rewind_exodus(folder.path(), point.last_picture);

  rewind_table(folder.path() / layout::interfaces, point.last_picture);
  rewind_table(folder.path() / layout::turns, point.time);

  std::vector<std::string> gaps;
  for (const fs::path& file : folder.table_paths()) {
    // A probe has rows only while its body is there.
    // A load of a stage that is added has none yet.
    const bool may_end_early =
        file.parent_path() == folder.path() / layout::probes ||
        std::ranges::count(point.new_tables, file.lexically_relative(folder.path()).string()) > 0;
    if (const double last = rewind_table(file, point.time); last < point.time && !may_end_early) {
      gaps.push_back(fmt::format("{} has lost its rows after time {:.6g}, and goes on from {:.6g}.",
                                 file.string(), last, point.time));
    }
  }
  return gaps;
}

}  // namespace cairn
