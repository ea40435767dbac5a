#include "io/results/final_state.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <type_traits>
#include <vector>

#include "io/results/csv.hpp"
#include "io/results/files.hpp"
#include "io/results/first_rank.hpp"
#include "io/results/layout.hpp"
#include "io/results/stress.hpp"

namespace cairn {
namespace {

/// Rank 0 collects this many ids at a time, so that it never holds the whole model.
constexpr long long ids_at_once = 8192;

constexpr std::string_view header =
    "body,group,mass,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,sxx,syy,szz,sxy,syz,sxz\n";

/// Every rank's `bodies` on rank 0, in the order of their ids.
std::vector<BodyState> gather(std::span<const BodyState> bodies, const Communicator& ranks) {
  static_assert(std::is_trivially_copyable_v<BodyState>);
  const auto bytes = static_cast<int>(bodies.size_bytes());
  const std::vector<int> counts = ranks.all_gather(bytes);
  std::vector<int> offsets(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);

  std::vector<BodyState> all(ranks.rank() == 0 ? offsets.back() / sizeof(BodyState) : 0);
  MPI_Gatherv(bodies.data(), bytes, MPI_BYTE, all.data(), counts.data(), offsets.data(), MPI_BYTE,
              0, ranks.handle());
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  return all;
}

CsvRows rows_of(std::span<const BodyState> bodies, const std::vector<std::string>& group_names) {
  CsvRows rows;
  for (const BodyState& body : bodies) {
    rows.add_row(body.id, group_names.at(body.group), body.mass, body.centre, body.rotation,
                 body.velocity, body.angular_velocity, symmetric_components(body.stress));
  }
  return rows;
}

}  // namespace

void write_final_state(const ResultFolder& folder, std::span<const BodyState> bodies,
                       const Communicator& ranks) {
  std::optional<AtomicFile> file;
  on_first_rank(ranks, [&] { file.emplace(folder.path() / layout::final_state).append(header); });

  const auto last_id = static_cast<long long>(ranks.max(bodies.empty() ? -1 : bodies.back().id));
  auto next = bodies.begin();
  for (long long first_id = 0; first_id <= last_id; first_id += ids_at_once) {
    const auto end = std::partition_point(
        next, bodies.end(), [&](const auto& body) { return body.id < first_id + ids_at_once; });
    const std::vector<BodyState> batch = gather({next, end}, ranks);
    on_first_rank(ranks, [&] { file->append(rows_of(batch, folder.group_names()).text()); });
    next = end;
  }
  on_first_rank(ranks, [&] { file->publish(); });
}

}  // namespace cairn
