#include "parallel/exchange.hpp"

namespace cairn {

void exchange_bytes(const Communicator& ranks, std::span<const int> neighbours,
                    std::span<const std::span<const std::byte>> outgoing,
                    std::span<const std::span<std::byte>> incoming) {
  constexpr int tag = 4100;
  std::vector<MPI_Request> requests;
  requests.reserve(2 * neighbours.size());
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    if (incoming[i].empty()) continue;
    MPI_Irecv(incoming[i].data(), static_cast<int>(incoming[i].size()), MPI_BYTE, neighbours[i],
              tag, ranks.handle(), &requests.emplace_back());
  }
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    if (outgoing[i].empty()) continue;
    MPI_Isend(outgoing[i].data(), static_cast<int>(outgoing[i].size()), MPI_BYTE, neighbours[i],
              tag, ranks.handle(), &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

std::vector<int> partners(const Communicator& ranks, std::span<const int> destinations) {
  std::vector<char> sends(ranks.size());
  std::vector<char> receives(ranks.size());
  for (const int destination : destinations) sends[destination] = 1;
  MPI_Alltoall(sends.data(), 1, MPI_CHAR, receives.data(), 1, MPI_CHAR, ranks.handle());
  std::vector<int> found;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank != ranks.rank() && (sends[rank] != 0 || receives[rank] != 0)) found.push_back(rank);
  }
  return found;
}

}  // namespace cairn
