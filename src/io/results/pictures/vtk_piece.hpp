#pragma once

#include <span>
#include <string>

#include "observe/observations.hpp"

namespace cairn {

/// One rank's share of a picture, in VTK's XML format for unstructured grids.
struct VtkPiece {
  std::string contents;      ///< a whole .vtu file
  std::string declarations;  ///< the elements that announce its arrays in a .pvtu file
};

/// Elements and facets with displacement, velocity, contact_pressure, nodal_stress and
/// nodal_von_mises on their points, and stress, von_mises, body and rank on their cells. Each
/// particle is an image of `sphere`, a unit_sphere(), or is left out if that is empty.
[[nodiscard]] VtkPiece body_piece(const Fields& fields, int rank, const Facets& sphere = {});

/// A vertex for each particle, with radii, orientation and the fields of a body_piece(). They are
/// on its point, where a glyph looks for them, so the nodal stresses would only repeat the others.
[[nodiscard]] VtkPiece particle_piece(std::span<const Particle> particles, int rank,
                                      bool may_yield = false);

/// Facets with the index of their group on their cells.
[[nodiscard]] VtkPiece obstacle_piece(const Facets& surface, int group);

/// A vertex for each contact, with the fields of a ContactState on its point.
[[nodiscard]] VtkPiece contact_piece(std::span<const ContactState> contacts);

/// The same for the points of joints.
[[nodiscard]] VtkPiece interface_piece(std::span<const InterfacePoint> points);

}  // namespace cairn
