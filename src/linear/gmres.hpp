#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/communicator.hpp"

namespace cairn {

/// Belos's restarted GMRES, built once and used for many small systems of changing size.
class Gmres {
 public:
  /// y = A x, on this rank's rows. It is called on all ranks together.
  using Product = std::function<void(std::span<const double> x, std::span<double> y)>;

  struct Result {
    int iterations = 0;
    int products = 0;         ///< one for each iteration, and one for each restart
    double reduction = 0;     ///< ‖b − A x‖ / ‖b‖
    double first_weight = 0;  ///< after one product, x over the vector that was multiplied
  };

  /// A solve restarts after every `longest` iterations.
  Gmres(const Communicator& ranks, int longest);
  ~Gmres();
  Gmres(const Gmres&) = delete;
  Gmres& operator=(const Gmres&) = delete;

  /// Starts from x = 0, and stops at the wanted `reduction` or after `max_iterations`. Collective.
  Result solve(const Product& product, std::span<const double> b, double reduction,
               int max_iterations, std::span<double> x);

  /// After a solve of `count` iterations without a restart: x as a sum of the vectors that were
  /// multiplied. Collective.
  [[nodiscard]] std::vector<double> weights_of(std::span<const double> x, int count) const;

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace cairn
