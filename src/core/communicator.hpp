#pragma once

#include <mpi.h>

#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace cairn {

/// The ranks that share a simulation. All but the first three functions are collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle = MPI_COMM_WORLD);

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Replaces each value by its sum, or its maximum, over the ranks.
  void sum_each(std::span<double> values) const;
  void max_each(std::span<double> values) const;
  [[nodiscard]] double sum(double value) const;
  [[nodiscard]] double max(double value) const;

  /// The sum of a count over the ranks.
  [[nodiscard]] long long count(long long own) const;
  [[nodiscard]] bool any(bool own) const { return count(own ? 1 : 0) > 0; }

  /// Gives every rank the text of `root`.
  void broadcast(std::string& text, int root) const;

  /// Every rank's `value`, in the order of the ranks.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(size_);
    MPI_Allgather(&value, sizeof(T), MPI_BYTE, values.data(), sizeof(T), MPI_BYTE, handle_);
    return values;
  }

  /// Runs `work`, which must not communicate. If it throws on any rank, every rank throws the
  /// error of the lowest such rank: an InputError as it was, and anything else as a RunError.
  void agree_on_failure(const std::function<void()>& work) const;

 private:
  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace cairn
