#pragma once

#include <array>
#include <span>
#include <vector>

#include "constraint/search/neighbour_lists.hpp"
#include "constraint/search/pair_view.hpp"
#include "constraint/settings.hpp"
#include "geometry/round/separation_pack.hpp"

namespace cairn {

/// Finds the contacts of each step.
class ContactSearch {
 public:
  ContactSearch(const World& world, const JoinedPairs& joined, const ContactSettings& settings)
      : world_(world),
        flush_tolerance_(settings.flush_tolerance),
        lists_(world, joined, settings.method) {}

  /// Replaces `contacts` with this rank's contacts that could close within the coming step, in the
  /// order of their pairs and keys, and with any others within `min_reach`. Collective.
  void find(const Vec3& gravity, double time_step, std::vector<Contact>& contacts,
            double min_reach = 0);

  /// Follows Bodies::add on any rank.
  void notice_new_bodies() { lists_.expire(); }

  /// See NeighbourLists.
  void extend_reach(double distance) { lists_.extend_reach(distance); }

  /// Goes on from a search that found this deepest overlap.
  void resume(double overlap) {
    overlap_ = overlap;
    searched_ = true;
  }

  /// Makes the next search as the first was.
  void start_over() {
    searched_ = false;
    lists_.expire();
  }

  // Of the last search:
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] const NeighbourLists& lists() const { return lists_; }
  [[nodiscard]] NeighbourLists& lists() { return lists_; }
  /// On any rank; zero if there is none.
  [[nodiscard]] double deepest_overlap() const { return overlap_; }

 private:
  static constexpr std::size_t round_pairs_at_once = 64;

  /// What one thread needs to search a run of pairs.
  struct alignas(64) Worker {
    explicit Worker(double flush_tolerance) : narrow_phase(flush_tolerance) {}

    /// The next contact, to be filled in.
    Contact& add();

    std::vector<SeparationQuery> queries;
    std::array<Separation, round_pairs_at_once> answers{};
    PairView view;
    ShapeContact narrow_phase;
    std::vector<ContactPoint> points;
    std::vector<Contact> contacts;  ///< those after the first `found` are stale
    std::size_t found = 0;
    double overlap = 0;  ///< the deepest of those
  };

  void search(std::span<NearPair> pairs, double reach, Worker& worker) const;
  void search_pair(NearPair& pair, double reach, Worker& worker) const;
  /// Takes some of the first pairs, as long as they are of two round bodies, and returns how many.
  std::size_t search_round_pairs(std::span<NearPair> pairs, double reach, Worker& worker) const;
  /// Adds their contacts, in order, to those of the first worker.
  void search_on_threads(std::span<NearPair> pairs, double reach);
  /// Of contacts with obstacles. Returns how many are left, at the front.
  [[nodiscard]] std::size_t drop_hidden_contacts(std::span<Contact> contacts) const;

  const World& world_;
  double flush_tolerance_;
  NeighbourLists lists_;
  std::vector<std::unique_ptr<Worker>> workers_;
  double overlap_ = 0;
  double reach_ = 0;
  bool searched_ = false;
};

}  // namespace cairn
