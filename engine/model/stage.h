#pragma once

#include "engine/model/graph.h"

#include <algorithm>

namespace weedscope {

/// What a stage makes of a sum and a shortcut that have been scaled and added. Shifts round down, for negative values
/// too.
inline std::int32_t stageOutput(const OutputStage& stage, int channel, std::int32_t scaled, bool isScore)
{
    std::int32_t value = scaled + stage.bias[channel];
    value = std::max(value, value >> stage.leakShift);
    value = (value + stage.offset[channel]) >> stage.shift;
    if (isScore)
        return value;
    value = std::clamp(value, 0, 255);
    return stage.table.empty() ? value : stage.table[value];
}

} // namespace weedscope
