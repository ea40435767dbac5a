#pragma once

// Programs may include this header by its earlier path.
#include "model/model.hpp"
