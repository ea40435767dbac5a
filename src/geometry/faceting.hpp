#pragma once

#include "geometry/outline_contact.hpp"

namespace cairn {

/// How much of a touch's gap is due to meshing round surfaces with flat or quadratic faces.
struct FacetingError {
  double correction = 0;  ///< the true gap less the touch's
  double doubt = 0;       ///< how far off that true gap may still be
};

/// Facets that meet at less than 30° are taken to stand for a round surface through their nodes.
/// The touches are in the outlines' frame.
[[nodiscard]] std::vector<FacetingError> faceting_errors(const IndexedOutline& first,
                                                         const IndexedOutline& second,
                                                         std::span<const Touch> touches);

}  // namespace cairn
