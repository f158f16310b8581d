#pragma once

#include "engine/finder/finder.h"

namespace weedscope::finder {

/// Of every `step`th pixel each way: a mask for each HSV range, or one of excess green. It takes
/// `excessGreen` as it stands, whatever the soil.
std::vector<Mask> threshold(const Image& picture, int step, const FinderSettings& settings);

} // namespace weedscope::finder
