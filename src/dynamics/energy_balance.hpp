#pragma once

// Programs may include this header by its earlier path.
#include "observe/energy_balance.hpp"
