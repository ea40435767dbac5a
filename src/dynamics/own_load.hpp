#pragma once

// Programs may include this header by its earlier path.
#include "dynamics/external_force.hpp"
