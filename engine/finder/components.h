#pragma once

#include "engine/finder/finder.h"

namespace weedscope::finder {

/// The bounds of each set of pixels that touch at a side or a corner.
std::vector<Box> componentsOf(const Mask& mask);

} // namespace weedscope::finder
