#include "io/results/vtk_series.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/results/files.hpp"
#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"

namespace cairn {
namespace {

/// VTK has no writer for a .pvd file, and writes a .pvtu file only through its own MPI layer.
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

}  // namespace

VtkSeries::VtkSeries(std::filesystem::path folder, std::string_view name, const Communicator& ranks)
    : folder_(std::move(folder)), name_(name), ranks_(ranks) {
  on_first_rank(ranks_, [&] { make_folder(folder_ / layout::frames); });
}

void VtkSeries::add_frame(double time, const std::function<VtkPiece()>& make_piece) {
  ranks_.agree_on_failure([&] { write_piece(make_piece()); });
  if (ranks_.rank() == 0) {
    entries_ += fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}/{}\"/>\n", time,
                            layout::frames, layout::frame_file(name_, frames_, ranks_.size() > 1));
  }
  ++frames_;
}

void VtkSeries::flush() {
  if (listed_frames_ == frames_) return;
  on_first_rank(ranks_,
                [&] { write_atomically(folder_ / name_, vtk_list("Collection", entries_)); });
  listed_frames_ = frames_;
}

void VtkSeries::write_piece(const VtkPiece& piece) const {
  const std::filesystem::path frames = folder_ / layout::frames;
  const bool in_pieces = ranks_.size() > 1;
  const std::filesystem::path frame = frames / layout::frame_file(name_, frames_, in_pieces);
  if (!in_pieces) {
    write_atomically(frame, piece.contents);
    return;
  }
  write_atomically(frames / layout::piece_file(name_, frames_, ranks_.rank()), piece.contents);
  if (ranks_.rank() == 0) write_atomically(frame, list_of_pieces(piece.declarations));
}

std::string VtkSeries::list_of_pieces(const std::string& declarations) const {
  std::string entries = declarations;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    entries +=
        fmt::format("    <Piece Source=\"{}\"/>\n", layout::piece_file(name_, frames_, rank));
  }
  return vtk_list("PUnstructuredGrid", entries);
}

}  // namespace cairn
