#pragma once

// Programs may include this header by its earlier path.
#include "material/material.hpp"
