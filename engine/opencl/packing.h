#pragma once

#include "engine/opencl/tuning.h"

#include <span>

// A layer's constants, in the order in which its kernel reads them.
namespace weedscope::opencl {

using Bytes = std::vector<std::uint8_t>;

/// [work-group's channels][unit][channel], as sign words, bytes, or with Tiling::widensWeights floats.
Bytes packWeights(const Layer& layer, int inChannels, const Tiling& tiling, const Tuning& tuning);

/// For `count` channels from `first`: [vector][scale, bias, offset, shortcut scale, threshold][lane], then the table,
/// all as ints. The thresholds are those of the layer that reads the signs, or empty.
Bytes packStage(const OutputStage& stage, int first, int count, std::span<const std::uint8_t> thresholds, int lanes);

} // namespace weedscope::opencl
