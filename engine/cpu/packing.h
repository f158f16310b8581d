#pragma once

#include "engine/cpu/step.h"

namespace weedscope::cpu {

/// The size of a buffer. Throws Error if an Index could overflow near it, as a valid graph's can with 32-bit pointers.
Index addressable(std::int64_t bytes);

/// Sets a convolution's plane, weights and thresholds, for the step's products and block size.
void packConvolution(const Layer& layer, Step& step);

void packStage(const Layer& layer, Step& step);

/// Where a channel's sum lies among those of its pixel, with each block's four vectors laid end to end.
constexpr Index sumPosition(Index channel, Index blockChannels)
{
    const Index inBlock = channel % blockChannels;
    return channel - inBlock + inBlock % 4 * (blockChannels / 4) + inBlock / 4;
}

} // namespace weedscope::cpu
