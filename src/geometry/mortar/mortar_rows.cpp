#include "geometry/mortar/mortar_rows.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Smaller weights are the rounding of a zero, or come from slivers that carry nothing.
constexpr double min_weight = 1e-8;

/// The row of a quadratic face's corner fades once about this share of the face is left covered.
constexpr double fading_cover = 0.2;

void add_term(std::vector<NodeWeight>& terms, int node, double weight) {
  const auto found = std::ranges::find(terms, node, &NodeWeight::node);
  if (found == terms.end()) {
    terms.push_back({node, weight});
  } else {
    found->weight += weight;
  }
}

/// Moves a share of each term of `from` to `to`.
void move_share(double share, std::vector<NodeWeight>& from, std::vector<NodeWeight>& to) {
  for (NodeWeight& term : from) {
    add_term(to, term.node, share * term.weight);
    term.weight *= 1 - share;
  }
}

/// Scales the terms to sum to one, so that a contact's forces balance exactly.
void normalise(std::vector<NodeWeight>& terms, double area) {
  std::erase_if(terms,
                [&](const NodeWeight& term) { return std::abs(term.weight) < min_weight * area; });
  double sum = 0;
  for (const NodeWeight& term : terms) sum += term.weight;
  for (NodeWeight& term : terms) term.weight *= 1 / sum;
}

SurfacePoint mean_of(std::span<const NodeWeight> terms) {
  return {.count = static_cast<int>(terms.size()), .mean = terms.data()};
}

}  // namespace

void MortarRows::clear(const Surface& first) {
  for (const int node : linked_nodes_) first_links_[node] = -1;
  linked_nodes_.clear();
  links_.clear();
  leans_.clear();
  count_ = 0;
  deepest_point_ = BoundingBox::far;
  first_ = &first;
  first_links_.resize(std::max(first_links_.size(), first.positions().size()), -1);
}

void MortarRows::link(int node, int row) {
  if (first_links_[node] < 0) linked_nodes_.push_back(node);
  links_.push_back({row, first_links_[node]});
  first_links_[node] = static_cast<int>(links_.size()) - 1;
}

int MortarRows::row_of(int node, int patch) {
  for (int l = first_links_[node]; l >= 0; l = links_[l].next) {
    if (rows_[links_[l].row].contact.key.target == patch) return links_[l].row;
  }
  if (count_ == std::ssize(rows_)) rows_.emplace_back();
  Row& row = rows_[count_];
  row.contact = {.key = {FeatureKey::Kind::mortar, node, patch}, .size = BoundingBox::far};
  row.sag = row.crease = row.bulge = row.conforming = 0;
  row.min_gap = BoundingBox::far;
  row.first.clear();
  row.second.clear();
  link(node, count_);
  return count_++;
}

void MortarRows::add(const Face& added, const CornerIntegrals& own,
                     std::span<const Segment> segments) {
  const ElementFace& face = added.nodes;
  const int patch = added.patch;
  const int sides = face.side_count();
  const int nodes = face.node_count();
  for (int j = 0; j < sides; ++j) {
    const int index = row_of(face.corners[j], patch);
    if (face.is_quadratic()) {
      link(face.middles[j], index);
      link(face.middles[(j + sides - 1) % sides], index);
    }
    Row& row = rows_[index];
    double area = 0;
    for (int k = 0; k < nodes; ++k) area += own[j][k];
    const double negligible = 1e-3 * min_weight * area;
    const auto add_weighty = [&](auto& terms, int node, double integral) {
      if (std::abs(integral) > negligible) add_term(terms, node, integral);
    };
    for (int k = 0; k < nodes; ++k) add_weighty(row.first, face.node(k), own[j][k]);
    row.contact.area += area;
    row.contact.size = std::min(row.contact.size, added.size);
    row.conforming = std::max(row.conforming, added.conforming);
    row.min_gap = std::min(row.min_gap, added.min_gap);

    for (const Segment& segment : segments) {
      const int under = segment.flat.side_count() == 0 ? 0 : segment.face.node_count();
      double share = under == 0 ? area : 0;
      for (int k = 0; k < under; ++k) {
        const double integral = segment.integrals[j][k];
        add_weighty(row.second, segment.face.node(k), integral);
        share += integral;
      }
      row.contact.normal += segment.is_curved ? segment.normals[j] : share * segment.normal;
      row.sag = std::max(row.sag, segment.conformity.sag);
      row.crease = std::max(row.crease, segment.conformity.crease);
      row.bulge = std::max(row.bulge, segment.conformity.bulge);
    }
  }
  if (face.is_quadratic()) add_leans(face, patch, own);
}

void MortarRows::add_leans(const ElementFace& face, int patch, const CornerIntegrals& own) {
  const int sides = face.side_count();
  for (int j = 0; j < sides; ++j) {
    const int row = row_of(face.corners[j], patch);
    for (int k = 0; k < sides; ++k) {
      const double middles = own[j][sides + k] + own[j][sides + (k + sides - 1) % sides];
      const double area = own[j][k] + middles / 2;  // zero for a dual multiplier
      if (k == j || area < min_weight * rows_[row].contact.area) continue;
      leans_.push_back({row, row_of(face.corners[k], patch), area});
    }
  }
}

/// As a corner overhangs further, its row comes to hold the gap at the rim, where the next corner's
/// row holds only a linear fit of the gap. On a quadratic face that bends the two differ, and the
/// body would drop when the sliver ends. So the sliver's multiplier takes in a part of its
/// neighbours', which outweighs its own more and more. The multipliers still sum to one.
void MortarRows::fade_slivers() {
  // Each share is found from the areas as they were integrated.
  std::vector<double> shares;
  shares.reserve(leans_.size());
  for (const Lean& lean : leans_) {
    const double area = rows_[lean.row].contact.area;
    const double ratio = area / rows_[lean.other].contact.area;
    shares.push_back(lean.area / area * (fading_cover * std::sqrt(ratio) - ratio));
  }
  for (std::size_t l = 0; l < leans_.size(); ++l) {
    const double share = shares[l];
    if (share <= 0) continue;
    Row& sliver = rows_[leans_[l].row];
    Row& other = rows_[leans_[l].other];
    move_share(share, other.first, sliver.first);
    move_share(share, other.second, sliver.second);
    sliver.contact.area += share * other.contact.area;
    sliver.contact.normal += share * other.contact.normal;
    other.contact.area *= 1 - share;
    other.contact.normal = (1 - share) * other.contact.normal;
  }
}

void MortarRows::measure(Row& row, const PosedShape& second, double flush) const {
  ContactPoint& contact = row.contact;
  normalise(row.first, contact.area);
  normalise(row.second, contact.area);
  contact.normal = normalized(contact.normal);
  contact.point = mean_of(row.first).value_of(first_->positions());
  const auto* const* surface = std::get_if<const Surface*>(&second);
  const Vec3 under = surface != nullptr ? mean_of(row.second).value_of((*surface)->positions())
                                        : std::get<const Plane*>(second)->point;
  contact.gap = dot(contact.point - under, contact.normal);
  // Where the gap curves upward its linear fit is too low at the corners, and would hold the bodies
  // apart before they touch.
  if (row.bulge > 0) {
    contact.locus = Locus::tangency;
    contact.gap += (1 - row.conforming) * row.bulge;
  } else if (row.crease * contact.size > flush) {
    contact.gap += 2 * std::max(0.0, row.min_gap - contact.gap);
  }
}

bool MortarRows::takes_over(ContactPoint& point, double reach, double flush) const {
  double min_gap = BoundingBox::far;
  double slack = 0;
  // The rows of a quadratic face hold only its linear fit, through which a fast node could whip.
  bool is_always_needed =
      reach > 4 * flush && point.gap > flush && !first_->topology().element_faces.empty();
  for (int k = 0; k < point.first.count; ++k) {
    for (int l = first_links_[point.first.term(k).node]; l >= 0; l = links_[l].next) {
      const Row& row = rows_[links_[l].row];
      if (dot(row.contact.normal, point.normal) < 0.8) continue;
      min_gap = std::min(min_gap, row.contact.gap);
      // Between meshes that do not match, nodes overlap by the sag of the facets, and by some
      // strain.
      slack = std::max(slack, row.conforming * (flush / 2 + row.sag));
      // A crease may strike between the rows, however far off it is now.
      is_always_needed =
          is_always_needed || row.conforming < 1 || row.crease * row.contact.size > 2 * flush;
    }
  }
  if (!is_always_needed && point.gap + slack / 2 >= min_gap) return false;
  point.gap += slack;
  return true;
}

double MortarRows::greatest_sag() const {
  double most = 0;
  for (const Row& row : std::span(rows_).first(count_)) most = std::max(most, row.sag);
  return most;
}

double MortarRows::finish(const PosedShape& second, double reach, double flush,
                          std::vector<ContactPoint>& contacts, std::vector<NodeWeight>& terms) {
  fade_slivers();
  const auto rows = std::span(rows_).first(count_);
  std::size_t term_count = 0;
  for (Row& row : rows) {
    measure(row, second, flush);
    // A face that is seen edge-on has no gap at all.
    if (!(-row.contact.gap <= 2 * (deepest_point_ + flush) + row.sag)) {
      row.contact.gap = BoundingBox::far;
      row.contact.normal = {};  // so that it stands for no point
    }
    term_count += row.first.size() + row.second.size();
  }

  double overlap = 0;
  auto kept = contacts.begin();
  for (ContactPoint& point : contacts) {
    const double depth = -point.gap;
    if (!takes_over(point, reach, flush)) continue;
    overlap = std::max(overlap, depth);
    if (point.gap <= reach) *kept++ = point;
  }
  contacts.erase(kept, contacts.end());

  terms.clear();
  terms.reserve(term_count);  // the means point into it
  const auto store = [&](const std::vector<NodeWeight>& own) {
    terms.insert(terms.end(), own.begin(), own.end());
    return mean_of(std::span(terms).last(own.size()));
  };
  const auto points = std::ssize(contacts);
  for (const Row& row : rows) {
    if (row.contact.gap > reach) continue;
    overlap = std::max(overlap, -row.contact.gap);
    ContactPoint& contact = contacts.emplace_back(row.contact);
    contact.first = store(row.first);
    contact.second = store(row.second);
  }
  const auto first_row = contacts.begin() + points;
  std::ranges::sort(first_row, contacts.end(), {}, &ContactPoint::key);
  if (points > 0 && first_row[-1].key.kind > FeatureKey::Kind::mortar) {
    std::ranges::inplace_merge(contacts, first_row, {}, &ContactPoint::key);
  }
  return overlap;
}

}  // namespace cairn
