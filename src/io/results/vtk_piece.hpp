#pragma once

#include <span>
#include <string>

#include "dynamics/observations.hpp"

namespace cairn {

/// One rank's share of a picture, in VTK's XML format for unstructured grids.
struct VtkPiece {
  std::string contents;      ///< a whole .vtu file
  std::string declarations;  ///< the elements that announce its arrays in a .pvtu file
};

/// Hexahedra with displacement, velocity and contact_pressure on their points, and stress,
/// von_mises, body and rank on their cells.
[[nodiscard]] VtkPiece body_piece(const Fields& fields, int rank);

/// A vertex for each contact, with force, normal, gap and state on its point.
[[nodiscard]] VtkPiece contact_piece(std::span<const ContactState> contacts);

}  // namespace cairn
