#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/communicator.hpp"
#include "io/results/pictures/vtk_collection.hpp"
#include "io/results/pictures/vtk_piece.hpp"

namespace cairn {

/// Pictures in time, and the .pvd file that lists them. The list names only complete files.
/// Every function is collective, unless it says otherwise.
class VtkSeries {
 public:
  /// `name` is the .pvd file's, in `folder`.
  VtkSeries(std::filesystem::path folder, std::string_view name, const Communicator& ranks);

  /// Goes on from the pictures that the list has, and returns the number of the next.
  long long resume() { return frames_ = list_.resume(); }

  /// Writes one picture, of which `make_piece` gives this rank's share without communicating.
  void add_frame(double time, const std::function<VtkPiece()>& make_piece);

  // The same in two stages. The first does not communicate, and any thread may call it. The second
  // follows once that has succeeded on every rank.
  void write_piece(const VtkPiece& piece) const;
  void list_frame(double time) { list_.add(time, frame_file(frames_++)); }

  /// Lists the last frame of `other`, which is in the same folder, without writing it again. If
  /// this series has a frame at that time, the two are parts of one picture.
  void borrow_frame(double time, const VtkSeries& other);

  /// Brings the list up to date. This rewrites all of it, so add_frame() does not.
  void flush() { list_.flush(); }

 private:
  [[nodiscard]] std::string frame_file(long long frame) const;
  [[nodiscard]] std::string list_of_pieces(const std::string& declarations) const;

  std::filesystem::path folder_;
  std::string name_;
  Communicator ranks_;
  VtkCollection list_;
  long long frames_ = 0;
};

}  // namespace cairn
