#pragma once

#include "model/model.hpp"
#include "model/parameters/visitor.hpp"

namespace cairn {

/// Shows the visitor every parameter of a model, in the order of the reference page.
void describe(ParameterVisitor& visit, Model& model);

/// The same for its list Solver.
void describe_solver(ParameterVisitor& visit, SolverSettings& solver);

// Its other large parts:
void describe_group(ParameterVisitor& visit, Group& group);
void describe_array(ParameterVisitor& visit, Lattice& array, const Condition& applies,
                    const std::string& meaning);
void describe_contact(ParameterVisitor& visit, ContactSettings& contact);

}  // namespace cairn
