#include "io/results/pictures/vtk_series.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/results/files.hpp"
#include "io/results/layout.hpp"

namespace cairn {

VtkSeries::VtkSeries(std::filesystem::path folder, std::string_view name, const Communicator& ranks)
    : folder_(std::move(folder)), name_(name), ranks_(ranks), list_(folder_ / name, ranks) {}

void VtkSeries::add_frame(double time, const std::function<VtkPiece()>& make_piece) {
  ranks_.agree_on_failure([&] { write_piece(make_piece()); });
  list_frame(time);
}

void VtkSeries::borrow_frame(double time, const VtkSeries& other) {
  list_.add(time, other.frame_file(other.frames_ - 1));
}

std::string VtkSeries::frame_file(long long frame) const {
  return layout::frame_file(name_, frame, ranks_.size() > 1);
}

void VtkSeries::write_piece(const VtkPiece& piece) const {
  const std::filesystem::path frames = folder_ / layout::frames;
  const std::filesystem::path frame = frames / frame_file(frames_);
  if (ranks_.size() == 1) {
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
