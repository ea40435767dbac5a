#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/communicator.hpp"
#include "io/results/vtk_piece.hpp"

namespace cairn {

/// Pictures in time, and the .pvd file that lists them. The list names only complete files.
/// Every function is collective.
class VtkSeries {
 public:
  /// `name` is the .pvd file's, in `folder`.
  VtkSeries(std::filesystem::path folder, std::string_view name, const Communicator& ranks);

  /// Writes one picture, of which `make_piece` gives this rank's share without communicating.
  void add_frame(double time, const std::function<VtkPiece()>& make_piece);

  /// Brings the list up to date. This rewrites all of it, so add_frame() does not.
  void flush();

 private:
  void write_piece(const VtkPiece& piece) const;
  [[nodiscard]] std::string list_of_pieces(const std::string& declarations) const;

  std::filesystem::path folder_;
  std::string name_;
  Communicator ranks_;
  long long frames_ = 0;
  long long listed_frames_ = 0;
  std::string entries_;  ///< a line for each frame, on rank 0
};

}  // namespace cairn
