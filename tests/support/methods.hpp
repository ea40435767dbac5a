#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "solver/settings.hpp"

namespace cairn {

struct NamedMethod {
  std::string name;
  SolverSettings settings;

  friend std::ostream& operator<<(std::ostream& out, const NamedMethod& method) {
    return out << method.name;
  }
};

/// Every method and variant that solves the law with friction exactly.
inline std::vector<NamedMethod> frictional_methods() {
  using enum SolverMethod;
  using enum PointFormulation;
  return {
      {"Pqn", {.method = pqn}},
      {"DiagonalPqn", {.method = diagonal_pqn}},
      {"ProjectedGradient", {.method = gauss_seidel}},
      {"DeSaxceFeng", {.method = gauss_seidel, .gauss_seidel{de_saxce_feng}}},
      {"ForceEquation", {.method = gauss_seidel, .gauss_seidel{PointFormulation::force_equation}}},
      {"VelocityEquation",
       {.method = gauss_seidel, .gauss_seidel{PointFormulation::velocity_equation}}},
      {"Sor", {.method = sor}},
      {"SymmetricSor", {.method = sor, .sor{.omega = 1.3, .lambda = 0.8, .symmetric = true}}},
      {"AcceleratedSweeps", {.method = accelerated_sweeps}},
      {"Jacobi", {.method = jacobi}},
      {"Apgd", {.method = apgd}},
      {"Spg", {.method = spg}},
      {"InteriorPoint", {.method = interior_point}}};
}

/// The methods that take couples, caps and joints.
inline std::vector<NamedMethod> general_methods() {
  using enum SolverMethod;
  return {{"Pqn", {.method = pqn}},   {"GaussSeidel", {.method = gauss_seidel}},
          {"Sor", {.method = sor}},   {"AcceleratedSweeps", {.method = accelerated_sweeps}},
          {"Apgd", {.method = apgd}}, {"Spg", {.method = spg}}};
}

/// All but the penalty law.
inline std::vector<NamedMethod> exact_methods() {
  std::vector<NamedMethod> methods = frictional_methods();
  methods.push_back({"Gpminres", {.method = SolverMethod::gpminres}});
  methods.push_back({"Mprgp", {.method = SolverMethod::mprgp}});
  return methods;
}

}  // namespace cairn
