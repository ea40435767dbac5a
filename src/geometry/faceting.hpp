#pragma once

#include "geometry/shape_contact.hpp"

namespace cairn {

/// How much of a contact point's gap is due to meshing round surfaces with flat or quadratic faces.
struct FacetingError {
  double correction = 0;  ///< the true gap less the contact point's
  double doubt = 0;       ///< how far off that true gap may still be
};

/// Facets that meet at less than 30° are taken to stand for a round surface through their nodes.
/// The contacts are in the shapes' frame.
[[nodiscard]] std::vector<FacetingError> faceting_errors(const IndexedShape& first,
                                                         const IndexedShape& second,
                                                         std::span<const ContactPoint> contacts);

}  // namespace cairn
