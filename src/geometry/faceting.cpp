#include "geometry/faceting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/algebra/gauss_jordan.hpp"
#include "core/rotation.hpp"
#include "geometry/mortar/conformity.hpp"

namespace cairn {
namespace {

/// The nodes of a facet, and of two rings of facets around it that no edge parts from it.
std::vector<Vec3> nodes_around(const Surface& surface, int facet) {
  constexpr double cos_greatest_faceting = 0.8;
  const SurfaceTopology& topology = surface.topology();
  std::set<int> faces{facet};
  for (int ring = 0; ring < 2; ++ring) {
    for (const int face : std::set(faces)) {
      for (const int node : topology.faces[face].nodes) {
        for (const auto& around : topology.nodes[node].faces) {
          const double cosine = dot(surface.face(around.face).normal, surface.face(face).normal);
          if (cosine > cos_greatest_faceting) faces.insert(around.face);
        }
      }
    }
  }
  std::set<int> nodes;
  for (const int face : faces) {
    nodes.insert(topology.faces[face].nodes.begin(), topology.faces[face].nodes.end());
  }
  std::vector<Vec3> positions(nodes.size());
  std::ranges::transform(nodes, positions.begin(),
                         [&](int node) { return surface.positions()[node]; });
  return positions;
}

/// The quadric z = Σ cₖ tₖ(x, y, z) that passes nearest to some points. It is exact for a cylinder,
/// a cone or a sphere, however that is meshed.
class Quadric {
 public:
  explicit Quadric(std::span<const Vec3> points) {
    std::array<Terms, size> products{};
    Terms sums{};
    for (const Vec3& x : points) {
      const Terms terms = terms_at(x);
      for (int i = 0; i < size; ++i) {
        sums[i] += terms[i] * x[2];
        for (int j = 0; j < size; ++j) products[i][j] += terms[i] * terms[j];
      }
    }
    // A term that the points leave open stays zero, the more firmly the later it comes.
    for (int i = 3; i < size; ++i) {
      products[i][i] += (i < 6 ? 1e-12 : 1e-10) * products[i][i] + 1e-20 * products[0][0];
    }
    // The second pass removes the rounding of the first.
    auto inverse = products;
    invert_definite(inverse, size);
    for (int pass = 0; pass < 2; ++pass) {
      Terms left = sums;
      for (int i = 0; i < size; ++i) left[i] -= inner(products[i], coefficients_);
      for (int i = 0; i < size; ++i) coefficients_[i] += inner(inverse[i], left);
    }
  }

  /// Along z, by the secant method.
  [[nodiscard]] double height_of(const Vec3& point) const {
    constexpr double nudge = 1e-6;
    Vec3 foot = point;
    for (int iteration = 0; iteration < 4; ++iteration) {
      foot[2] -= nudge * miss_at(foot) / (miss_at(foot + Vec3{0, 0, nudge}) - miss_at(foot));
    }
    return point[2] - foot[2];
  }

  [[nodiscard]] double miss_at(const Vec3& x) const {
    return x[2] - inner(coefficients_, terms_at(x));
  }

 private:
  static constexpr int size = 9;
  using Terms = std::array<double, size>;

  static Terms terms_at(const Vec3& point) {
    const auto [x, y, z] = point.components;
    return {1, x, y, x * x, x * y, y * y, z * z, x * z, y * z};
  }
  static double inner(const Terms& a, const Terms& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  Terms coefficients_{};
};

/// The one that looks along `outward` and is nearest under the point, or −1.
int facet_under(const SurfaceIndex& index, const Vec3& point, const Vec3& outward, double size) {
  int facet = -1;
  double least = BoundingBox::far;
  index.faces.for_each_overlap(BoundingBox{point, point}.grown(size / 2), [&](int face) {
    const BilinearFace& shape = index.surface->face(face);
    double xi = 0;
    double eta = 0;
    if (dot(shape.normal, outward) < 0.8 || !shape.locate(point, xi, eta)) return;
    const double miss = std::max(0.0, std::ranges::max(shape.overhangs(xi, eta))) * size +
                        std::abs(dot(point - shape.centre, shape.normal));
    if (miss >= least) return;
    least = miss;
    facet = face;
  });
  return facet;
}

struct Rounding {
  double height = 0;  ///< of the point above the round surface
  double doubt = 0;
  Curving curving{};
};

Rounding rounding_at(const IndexedShape& posed, const Vec3& point, const Vec3& outward,
                     double size) {
  const int facet = posed.index != nullptr ? facet_under(*posed.index, point, outward, size) : -1;
  if (facet < 0) return {};
  const Surface& surface = *posed.index->surface;
  Rounding rounding{.curving = Curving::at(surface, facet)};
  if (rounding.curving.turn < 1e-6) return rounding;
  std::vector<Vec3> points = nodes_around(surface, facet);
  const Mat3 frame = 1 / size * frame_around(outward);
  for (Vec3& x : points) x = frame * (x - point);
  const Quadric quadric(points);
  for (const Vec3& x : points)
    rounding.doubt = std::max(rounding.doubt, size * std::abs(quadric.miss_at(x)));
  rounding.height = size * quadric.height_of({});
  // No round surface through the nodes is further from the facets than this, even where they
  // zigzag.
  const double most = rounding.curving.span * rounding.curving.turn / 4 + 16 * rounding.curving.sag;
  if (!(std::abs(rounding.height) <= most)) return {0, rounding.curving.sag, rounding.curving};
  return rounding;
}

}  // namespace

std::vector<FacetingError> faceting_errors(const IndexedShape& first, const IndexedShape& second,
                                           std::span<const ContactPoint> contacts) {
  std::vector<std::array<Rounding, 2>> roundings;
  roundings.reserve(contacts.size());
  for (const ContactPoint& contact : contacts) {
    roundings.push_back({rounding_at(first, contact.point, -contact.normal, contact.size),
                         rounding_at(second, second_point(contact), contact.normal, contact.size)});
  }
  // A convex facet may be a real flat between chamfers. Only a partner that follows it shows that
  // it was meant to be round.
  const bool follows = std::ranges::any_of(roundings, [](const auto& both) {
    return both[0].curving.turn > 1e-3 && Conformity(both[0].curving, both[1].curving).share > 0.5;
  });
  std::vector<FacetingError> errors(contacts.size());
  for (std::size_t t = 0; t < contacts.size(); ++t) {
    for (const auto& [height, doubt, curving] : roundings[t]) {
      if (!follows && height < 0) continue;
      errors[t].correction += height;
      errors[t].doubt += std::min(doubt, std::abs(height));
    }
  }
  return errors;
}

}  // namespace cairn
