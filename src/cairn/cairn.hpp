#pragma once

// All that a program needs to build or read a model, run it and record its results.

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/state/archive.hpp"
#include "io/deck/deck.hpp"
#include "io/results/record_run.hpp"
#include "model/model.hpp"
