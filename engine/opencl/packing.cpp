#include "engine/opencl/packing.h"

#include <algorithm>

namespace weedscope::opencl {
namespace {

template <class T> Bytes bytesOf(const std::vector<T>& values)
{
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    return {first, first + values.size() * sizeof(T)};
}

// Spare bits are set, here and in every plane of signs, so XOR never counts them.
std::uint32_t signWord(std::span<const std::int8_t> weights)
{
    std::uint32_t word = ~0U;
    for (std::size_t bit = 0; bit < std::min<std::size_t>(32, weights.size()); ++bit)
        word ^= static_cast<std::uint32_t>(weights[bit] < 0) << bit;
    return word;
}

template <class T, class WeightAt>
Bytes arrange(int channels, int units, const Tiling& tiling, const Tuning& tuning, WeightAt weightAt)
{
    const int groupChannels = tiling.channelItems * tiling.vectors * tuning.lanes();
    const std::size_t groupSize = static_cast<std::size_t>(tiling.packedUnits) * groupChannels;
    std::vector<T> packed(divideUp(channels, groupChannels) * groupSize);
    for (int channel = 0; channel < channels; ++channel) {
        const int own = channel % groupChannels;
        // A tile has every work-item's first four lanes, then every work-item's last four.
        const int place = tuning.isTiled() ? (own / 4 % 2 * tiling.channelItems + own / 8) * 4 + own % 4 : own;
        for (std::size_t unit = 0; unit < static_cast<std::size_t>(units); ++unit)
            packed[channel / groupChannels * groupSize + unit * groupChannels + place] = weightAt(channel, unit);
    }
    return bytesOf(packed);
}

} // namespace

Bytes packWeights(const Layer& layer, int inChannels, const Tiling& tiling, const Tuning& tuning)
{
    const int pixelUnits = unitsPerPixel(layer, inChannels);
    const int units = layer.window.height * layer.window.width * pixelUnits;
    const std::size_t fanIn = layer.fanIn();
    if (layer.operation == Operation::BinaryConvolution)
        return arrange<std::uint32_t>(layer.outChannels(), units, tiling, tuning, [&](int channel, std::size_t unit) {
            const auto pixel =
                std::span(layer.weights).subspan(channel * fanIn + unit / pixelUnits * inChannels, inChannels);
            return signWord(pixel.subspan(unit % pixelUnits * 32));
        });
    const auto weightAt = [&](int channel, std::size_t unit) { return layer.weights[channel * fanIn + unit]; };
    // A window small enough for wide weights always fits floats.
    if (tiling.widensWeights)
        return arrange<float>(layer.outChannels(), units, tiling, tuning, weightAt);
    return arrange<std::int8_t>(layer.outChannels(), units, tiling, tuning, weightAt);
}

Bytes packStage(const OutputStage& stage, int first, int count, std::span<const std::uint8_t> thresholds, int lanes)
{
    // The lanes past the last channel keep a threshold of 0, which sets their signs.
    std::vector<std::int32_t> packed(static_cast<std::size_t>(divideUp(count, lanes)) * 5 * lanes);
    for (int channel = 0; channel < count; ++channel) {
        std::int32_t* own = &packed[channel / lanes * 5 * lanes + channel % lanes];
        own[0] = stage.scale[first + channel];
        own[lanes] = stage.bias[first + channel];
        own[2 * lanes] = stage.offset[first + channel];
        own[3 * lanes] = stage.shortcutScale.empty() ? 0 : stage.shortcutScale[first + channel];
        own[4 * lanes] = thresholds.empty() ? 0 : thresholds[channel];
    }
    packed.insert(packed.end(), stage.table.begin(), stage.table.end());
    return bytesOf(packed);
}

} // namespace weedscope::opencl
