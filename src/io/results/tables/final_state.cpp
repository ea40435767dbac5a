#include "io/results/tables/final_state.hpp"

#include <algorithm>
#include <memory>
#include <span>

#include "core/gather.hpp"
#include "io/results/files.hpp"
#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"
#include "io/results/stress.hpp"
#include "io/results/tables/csv.hpp"

namespace cairn {
namespace {

/// Rank 0 collects this many ids at a time, so that it never holds the whole model.
constexpr long long ids_at_once = 1 << 15;

class FinalTables {
 public:
  explicit FinalTables(const ResultFolder& folder)
      : group_names_(folder.names().groups),
        states_(folder.path() / layout::final_state),
        placements_(folder.path() / layout::placements) {
    states_.append("body,group,mass,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,sxx,syy,szz,sxy,syz,sxz\n");
    placements_.append("body,group,piece,x,y,z,radius,scale,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n");
  }

  void add(std::span<const BodyState> bodies) {
    CsvRows states;
    CsvRows placements;
    for (const BodyState& body : bodies) {
      const std::string& group = group_names_.at(body.group);
      states.add_row(body.id, group, body.mass, body.centre, body.rotation, body.velocity,
                     body.angular_velocity, symmetric_components(body.stress));
      placements.add_row(body.id, group, body.piece, body.centre, body.radius, body.scale,
                         body.orientation, body.velocity, body.angular_velocity);
    }
    states_.append(states.text());
    placements_.append(placements.text());
  }

  void publish() {
    states_.publish();
    placements_.publish();
  }

 private:
  const std::vector<std::string>& group_names_;
  AtomicFile states_;
  AtomicFile placements_;
};

}  // namespace

void write_final_state(const ResultFolder& folder, long long count, const BodiesBetween& bodies,
                       const Communicator& ranks) {
  std::unique_ptr<FinalTables> tables;
  on_first_rank(ranks, [&] { tables = std::make_unique<FinalTables>(folder); });

  // The ids have gaps where a Pour is not done, or a sink has removed bodies.
  for (long long first_id = 0; count > 0; first_id += ids_at_once) {
    std::vector<BodyState> batch =
        gather<BodyState>(bodies(first_id, first_id + ids_at_once), ranks);
    count -= ranks.count(std::ssize(batch));
    std::sort(batch.begin(), batch.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    on_first_rank(ranks, [&] { tables->add(batch); });
  }
  on_first_rank(ranks, [&] { tables->publish(); });
}

}  // namespace cairn
