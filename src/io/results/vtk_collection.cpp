#include "io/results/vtk_collection.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/results/files.hpp"
#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"

namespace cairn {

std::string vtk_list(std::string_view type, std::string_view entries) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"{0}\" version=\"1.0\">\n"
      "  <{0}>\n"
      "{1}"
      "  </{0}>\n"
      "</VTKFile>\n",
      type, entries);
}

VtkCollection::VtkCollection(std::filesystem::path file, const Communicator& ranks)
    : file_(std::move(file)), ranks_(ranks) {
  on_first_rank(ranks_, [&] { make_folder(file_.parent_path() / layout::frames); });
}

void VtkCollection::add(double time, std::string_view frame_file, std::string_view label) {
  is_stale_ = true;
  if (ranks_.rank() != 0) return;
  last_part_ = last_time_ == time ? last_part_ + 1 : 0;
  last_time_ = time;
  const std::string name = label.empty() ? "" : fmt::format(" name=\"{}\"", label);
  entries_ += fmt::format("    <DataSet timestep=\"{}\" part=\"{}\"{} file=\"{}/{}\"/>\n", time,
                          last_part_, name, layout::frames, frame_file);
}

void VtkCollection::flush() {
  if (!is_stale_) return;
  on_first_rank(ranks_, [&] { write_atomically(file_, vtk_list("Collection", entries_)); });
  is_stale_ = false;
}

}  // namespace cairn
