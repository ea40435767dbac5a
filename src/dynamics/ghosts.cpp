#include "dynamics/ghosts.hpp"

#include <algorithm>

#include "geometry/broad_phase.hpp"

namespace cairn {
namespace {

/// A body that may touch one on the rank that it is sent to.
struct Offer {
  BoundingBox box;
  BodyIdentity identity;
  int index = 0;  ///< on the rank that owns it
};

/// Of a pair on two ranks, whether the rank of `own` takes it. Each takes about half.
bool takes_pair(long long own, long long other) {
  return (std::min(own, other) % 2 == 0) == (own < other);
}

/// Finds the ranks whose bodies' bounds overlap this one's, and returns the bodies that they offer.
std::vector<std::vector<Offer>> swap_offers(const Communicator& ranks, std::span<const Body> owned,
                                            std::span<const BoundingBox> boxes,
                                            std::vector<int>& neighbours) {
  BoundingBox bounds;
  for (const BoundingBox& box : boxes) bounds.include(box);
  const std::vector<BoundingBox> all_bounds = ranks.all_gather(bounds);
  std::vector<std::vector<Offer>> offers;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank() || !bounds.overlaps(all_bounds[rank])) continue;
    neighbours.push_back(rank);
    offers.emplace_back();
    for (int b = 0; b < std::ssize(boxes); ++b) {
      if (boxes[b].overlaps(all_bounds[rank]))
        offers.back().push_back({boxes[b], owned[b].identity, b});
    }
  }
  return exchange_lists(ranks, neighbours, offers);
}

}  // namespace

std::vector<BodyPair> Ghosts::find_pairs(std::span<const BoundingBox> boxes) {
  std::vector<int> neighbours;
  const auto offers = swap_offers(ranks_, bodies_.owned(), boxes, neighbours);
  std::vector<BoundingBox> all_boxes(boxes.begin(), boxes.end());
  std::vector<std::pair<int, const Offer*>> offered;  // with the neighbour that it came from
  for (int n = 0; n < std::ssize(neighbours); ++n) {
    for (const Offer& offer : offers[n]) {
      all_boxes.push_back(offer.box);
      offered.emplace_back(n, &offer);
    }
  }

  const auto owned_count = static_cast<int>(boxes.size());
  std::vector<BodyPair> pairs;
  std::vector<BodyIdentity> ghosts;
  std::vector<int> ghost_of_offer(offered.size(), -1);
  std::vector<HaloLink> links(neighbours.size());
  std::vector<std::vector<int>> wanted(neighbours.size());
  for (const auto& [first, second] : overlapping_pairs(all_boxes)) {
    if (second < owned_count) pairs.push_back({first, second});
    if (second < owned_count || first >= owned_count) continue;
    const auto [n, offer] = offered[second - owned_count];
    if (!takes_pair(bodies_.owned()[first].identity.id, offer->identity.id)) continue;
    int& ghost = ghost_of_offer[second - owned_count];
    if (ghost < 0) {
      ghost = owned_count + static_cast<int>(ghosts.size());
      ghosts.push_back(offer->identity);
      links[n].ghosts.push_back(ghost);
      wanted[n].push_back(offer->index);
    }
    pairs.push_back({first, ghost});
  }

  const auto asked = exchange_lists(ranks_, neighbours, wanted);
  for (std::size_t n = 0; n < neighbours.size(); ++n) links[n].owned = asked[n];

  bodies_.set_ghosts(ghosts);
  build_halos(neighbours, links);
  return pairs;
}

void Ghosts::build_halos(const std::vector<int>& neighbours, const std::vector<HaloLink>& links) {
  const auto surface_nodes = [&](const std::vector<int>& bodies) {
    std::vector<int> nodes;
    for (const int b : bodies) {
      const Body& body = bodies_.all()[b];
      for (int i = 0; i < body.prototype->contact_node_count(); ++i) {
        nodes.push_back(body.first_node + i);
      }
    }
    return nodes;
  };
  std::vector<HaloLink> node_links;
  sharers_.assign(bodies_.all().size(), 1);
  for (const HaloLink& link : links) {
    node_links.push_back({surface_nodes(link.owned), surface_nodes(link.ghosts)});
    for (const int b : link.owned) ++sharers_[b];
  }
  nodes_ = {ranks_, neighbours, node_links};
  rotations_ = {ranks_, neighbours, links};
  Halo<int>(ranks_, neighbours, links).copy_to_ghosts(sharers_);
}

void Ghosts::update_ghosts() {
  nodes_.copy_to_ghosts(bodies_.positions());
  rotations_.copy_to_ghosts(bodies_.rotations());
  bodies_.move_ghosts();
}

}  // namespace cairn
