#include "engine/opencl/tuning.h"

#include "engine/model/validation.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace weedscope::opencl {
namespace {

Tiling processorTiling(const Layer& layer, Shape output, int units, const Tuning& tuning)
{
    const bool binary = layer.operation == Operation::BinaryConvolution;
    const int vectors = divideUp(output.channels, tuning.lanes());
    const bool isDense = output.height * output.width == 1;
    Tiling tiling{.packedUnits = units};
    tiling.vectors = vectors % 4 == 0 && !binary ? 4 : vectors % 2 == 0 ? 2 : 1;
    // Sixteen vectors of sums leave half of AVX-512's registers for the operands.
    tiling.pixels = isDense || binary ? 1 : std::min(8, 16 / tiling.vectors);
    tiling.pixelItems = isDense ? 1 : tuning.groupItems;
    // Wide weights pay while those of one work-item stay in the first-level cache.
    tiling.widensWeights = !binary && !isDense && units <= (32 << 10) / (tiling.vectors * tuning.lanes() * 4);
    return tiling;
}

std::size_t localBytesOf(const Tiling& tiling, int lanes)
{
    const int pixels = tiling.pixelItems * tiling.pixels;
    return sizeof(std::uint32_t) *
           (pixels + pixels * (tiling.tileUnits | 1) + tiling.tileUnits * tiling.channelItems * lanes);
}

// With 128 work-items, a tile is 64 pixels by 64 channels, and each work-item has 32 sums in registers.
Tiling gpuTiling(Shape output, int units, const Tuning& tuning)
{
    const auto vectors = static_cast<unsigned>(divideUp(output.channels, tuning.lanes()));
    Tiling tiling;
    tiling.channelItems = std::min({8, static_cast<int>(std::bit_ceil(vectors)), tuning.groupItems});
    tiling.pixelItems = tuning.groupItems / tiling.channelItems;
    // A dense or very small layer has too few pixels to give each work-item several.
    tiling.pixels = output.height * output.width < 16 ? 1 : 4;
    tiling.tileUnits = std::min(units, 36);
    while (localBytesOf(tiling, tuning.lanes()) > tuning.localBytes && tiling.tileUnits * tiling.pixelItems > 1) {
        if (tiling.tileUnits > 4 || tiling.pixelItems == 1)
            --tiling.tileUnits;
        else
            tiling.pixelItems /= 2;
    }
    // Tiles of equal depth leave the least unused at the window's end.
    const int tiles = divideUp(units, tiling.tileUnits);
    tiling.tileUnits = divideUp(units, tiles);
    tiling.packedUnits = tiles * tiling.tileUnits;
    return tiling;
}

// A turn stays within a row of the window, so that its units are one wide read.
Tiling taskTiling(const Layer& layer, Shape input, int units, const Tuning& tuning)
{
    const int rowUnits = layer.window.width * unitsPerPixel(layer, input.channels);
    const int weightBytes = layer.operation == Operation::BinaryConvolution ? 4 : 1;
    Tiling tiling{.packedUnits = units, .turnUnits = 4};
    while (rowUnits % tiling.turnUnits != 0)
        --tiling.turnUnits;
    tiling.keepsWeights = std::cmp_less_equal(units, tuning.localBytes / tuning.lanes() / weightBytes);
    return tiling;
}

} // namespace

int unitsPerPixel(const Layer& layer, int inChannels)
{
    return layer.operation == Operation::BinaryConvolution ? divideUp(inChannels, 32) : inChannels;
}

bool sumsFitFloats(const Layer& layer)
{
    for (int channel = 0; channel < layer.outChannels(); ++channel)
        if (largestSum(layer, channel) > 1 << 24)
            return false;
    return true;
}

Tiling tilingFor(const Layer& layer, Shape input, Shape output, const Tuning& tuning)
{
    const int units = layer.window.height * layer.window.width * unitsPerPixel(layer, input.channels);
    if (tuning.isTask())
        return taskTiling(layer, input, units, tuning);
    return tuning.isTiled() ? gpuTiling(output, units, tuning) : processorTiling(layer, output, units, tuning);
}

} // namespace weedscope::opencl
