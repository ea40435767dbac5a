#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "solver/contact_problem.hpp"

namespace cairn {

/// The formulas of Koziara, "A projected quasi-Newton method for dynamic multibody frictional
/// contact problems", by their numbers there. They work on a dense copy of the whole problem, which
/// every rank holds, and share no code with the solver. The contacts are dealt to the ranks in
/// turn.
class ReportOracle {
 public:
  using Vectors = std::vector<Vec3>;

  /// Every contact has the friction μ > 0. Collective.
  ReportOracle(const ContactProblem& problem, double mu)
      : ranks_(problem.delassus.ranks()),
        contacts_(static_cast<int>(ranks_.count(problem.size()))),
        mu_(mu),
        free_(whole(problem.free_velocity)) {
    Vectors column(problem.size());
    for (int j = 0; j < 3 * contacts_; ++j) {
      Vectors unit(contacts_);
      unit[j / 3][j % 3] = 1;
      problem.delassus.multiply(own(unit), column);
      w_.push_back(whole(column));
    }
  }

  /// All ranks' parts together. Collective.
  [[nodiscard]] Vectors whole(std::span<const Vec3> part) const {
    Vectors all(contacts_);
    for (int c = 0; c < std::ssize(part); ++c) all[c * ranks_.size() + ranks_.rank()] = part[c];
    ranks_.sum_each(flat(all));
    return all;
  }

  /// This rank's part.
  [[nodiscard]] Vectors own(const Vectors& all) const {
    Vectors part;
    for (int c = ranks_.rank(); c < contacts_; c += ranks_.size()) part.push_back(all[c]);
    return part;
  }

  /// Wᵢᵢ
  [[nodiscard]] std::vector<double> diagonal() const {
    std::vector<double> entries(w_.size());
    for (int i = 0; i < 3 * contacts_; ++i) entries[i] = w_[i][i / 3][i % 3];
    return entries;
  }

  /// (6)
  [[nodiscard]] Vectors velocities(const Vectors& r) const {
    Vectors u = free_;
    for (int j = 0; j < 3 * contacts_; ++j) {
      for (int c = 0; c < contacts_; ++c) u[c] += r[j / 3][j % 3] * w_[j][c];
    }
    return u;
  }

  /// (40)
  [[nodiscard]] double merit(const Vectors& r) const {
    const Vectors errors = residual(r, 0);
    double spurious = 0;
    double free = 0;
    for (int c = 0; c < contacts_; ++c) {
      const Mat3 mass = inverse({w_[3 * c][c], w_[3 * c + 1][c], w_[3 * c + 2][c]});
      spurious += dot(mass * errors[c], errors[c]);
      free += dot(mass * free_[c], free_[c]);
    }
    return spurious / free;
  }

  /// (53), with central differences for ∇C_ω and an exact solve.
  [[nodiscard]] Vectors step(Vectors r, double omega, double delta) const {
    const int n = 3 * contacts_;
    const double nudge = 1e-6;
    const Vectors errors = residual(r, omega);
    std::vector system(n, std::vector<double>(n + 1));
    for (int j = 0; j < n; ++j) {
      Vectors above = r;
      Vectors below = r;
      above[j / 3][j % 3] += nudge;
      below[j / 3][j % 3] -= nudge;
      above = residual(above, omega);
      below = residual(below, omega);
      for (int i = 0; i < n; ++i) system[i][j] = (above[i / 3] - below[i / 3])[i % 3] / (2 * nudge);
      system[j][j] += delta;
      system[j][n] = errors[j / 3][j % 3];
    }
    eliminate(system);
    for (int i = 0; i < n; ++i) r[i / 3][i % 3] -= system[i][n] / system[i][i];
    for (Vec3& impulse : r) impulse -= polar_projection(impulse, 0);  // (17)
    return r;
  }

 private:
  /// (20) to (22), and (31).
  [[nodiscard]] Vec3 polar_projection(const Vec3& z, double omega) const {
    const double length = std::hypot(z[0], z[1]);
    const Vec3 t = length > 0 ? Vec3{z[0], z[1], 0} / length : Vec3{1, 0, 0};
    const Vec3 n{0, 0, 1};
    const double lambda1 = (-z[2] - mu_ * length) / (1 + mu_ * mu_);
    const double lambda2 = (length - mu_ * z[2]) / (1 + mu_ * mu_);
    const double g1 = (lambda1 + std::hypot(lambda1, 2 * omega)) / 2;
    const double g2 = (lambda2 + std::hypot(lambda2, 2 * mu_ * omega)) / 2;
    return g1 * (-mu_ * t - n) + g2 * (t - mu_ * n);
  }

  /// (39) and (41).
  [[nodiscard]] Vectors residual(const Vectors& r, double omega) const {
    Vectors f = velocities(r);
    for (int c = 0; c < contacts_; ++c) {
      f[c][2] += mu_ * (std::hypot(f[c][0], f[c][1], omega) - omega);
      f[c] += polar_projection(r[c] - f[c], omega);
    }
    return f;
  }

  /// Gauss–Jordan elimination on rows that end in their right-hand side. It leaves a diagonal.
  static void eliminate(std::vector<std::vector<double>>& rows) {
    for (int k = 0; k < std::ssize(rows); ++k) {
      const auto size = [k](const auto& row) { return std::abs(row[k]); };
      std::swap(rows[k], *std::ranges::max_element(rows.begin() + k, rows.end(), {}, size));
      for (int i = 0; i < std::ssize(rows); ++i) {
        if (i == k) continue;
        const double factor = rows[i][k] / rows[k][k];
        for (std::size_t j = k; j < rows[i].size(); ++j) rows[i][j] -= factor * rows[k][j];
      }
    }
  }

  Communicator ranks_;
  int contacts_;
  double mu_;
  Vectors free_;
  std::vector<Vectors> w_;  ///< by columns
};

}  // namespace cairn
