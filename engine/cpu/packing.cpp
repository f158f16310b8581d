#include "engine/cpu/packing.h"

#include "engine/core/error.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace weedscope::cpu {
namespace {

// A byte shuffle answers this index with zero.
constexpr std::uint8_t noLookUp = 0x80;

Plane planeFor(const Step& step)
{
    const Place& input = step.inputs[0];
    const Window& window = step.window;
    Plane plane{.pixelBytes = input.pixelBytes * (step.products == Products::Words ? 2 : 1), .rows = window.height};
    if (step.operation == Operation::BinaryConvolution) {
        plane.pixelBytes = roundUp(input.shape.channels, channelGrain) / 8;
        // Nibble products take output rows in pairs, so an odd height reads one more.
        plane.rows = std::max<Index>(input.shape.height + window.padTop + window.padBottom,
                                     (roundUp(step.output.shape.height, 2) - 1) * window.strideY + window.height);
    }
    plane.rowBytes = (input.shape.width + window.padLeft + window.padRight) * plane.pixelBytes;
    return plane;
}

// One window row of one output channel's weights, encoded as the plane encodes the input that it meets. Spare channels
// weigh 0, or are +1 like the input's, so that XOR never counts them.
void encodeRow(const Step& step, const std::int8_t* weights, std::vector<std::uint8_t>& row)
{
    const Index channels = step.inputs[0].shape.channels;
    std::ranges::fill(row, step.operation == Operation::BinaryConvolution ? 0xFF : 0);
    for (Index x = 0; x < step.window.width; ++x, weights += channels) {
        std::uint8_t* pixel = &row[x * step.plane.pixelBytes];
        if (step.products == Products::Bytes) {
            std::memcpy(pixel, weights, channels);
        } else if (step.products == Products::Words) {
            for (Index c = 0; c < channels; ++c) {
                pixel[2 * c] = static_cast<std::uint8_t>(weights[c]);
                pixel[2 * c + 1] = weights[c] < 0 ? 0xFF : 0;
            }
        } else {
            for (Index c = 0; c < channels; ++c)
                pixel[c / 8] ^= (weights[c] < 0 ? 1 : 0) << (c % 8);
        }
    }
}

} // namespace

Index addressable(std::int64_t bytes)
{
    if (bytes > std::numeric_limits<Index>::max() / 2)
        throw Error("the model needs a buffer of over 1 GiB, which is too much for a 32-bit processor");
    return static_cast<Index>(bytes);
}

// Weights are [group of channels][window row][step][channel of the group]: a nibble in a byte for each channel of two
// blocks, or else 32 bits for each channel of one block, in the order of its sums.
void packConvolution(const Layer& layer, Step& step)
{
    step.plane = planeFor(step);
    step.thresholds = layer.thresholds;
    step.thresholds.resize(roundUp(std::ssize(layer.thresholds), channelGrain));

    const bool nibbles = step.products == Products::Nibbles;
    const Index rowBytes = step.window.width * step.plane.pixelBytes;
    const Index group = nibbles ? 2 * step.blockChannels : step.blockChannels;
    const Index unit = nibbles ? 1 : 4;
    step.rowSteps = nibbles ? roundUp(2 * rowBytes, 3) : roundUp(rowBytes, 4) / 4;
    const std::int64_t channels = roundUp(step.output.pixelBytes, group);
    step.weights = AlignedBytes(addressable(channels * step.window.height * step.rowSteps * unit));

    std::vector<std::uint8_t> row(roundUp(rowBytes, 4));
    const Index rowWeights = Index{step.window.width} * step.inputs[0].shape.channels;
    for (Index out = 0; out < layer.outChannels(); ++out) {
        for (Index y = 0; y < step.window.height; ++y) {
            encodeRow(step, &layer.weights[(out * step.window.height + y) * rowWeights], row);
            const Index inGroup = nibbles ? out % group : sumPosition(out % group, group);
            std::uint8_t* packed =
                step.weights.data() + ((out / group * step.window.height + y) * step.rowSteps * group + inGroup) * unit;
            for (Index i = 0; i < step.rowSteps; ++i, packed += group * unit) {
                if (nibbles)
                    *packed = i < 2 * rowBytes ? (row[i / 2] >> (i % 2 * 4)) & 15 : noLookUp;
                else
                    std::memcpy(packed, &row[4 * i], 4);
            }
        }
    }
}

void packStage(const Layer& layer, Step& step)
{
    const OutputStage& stage = layer.stage;
    step.leakShift = stage.leakShift;
    step.shift = stage.shift;
    step.table = stage.table;
    step.stageChangesNothing = !step.makesScores && stage == OutputStage::identity(layer.outChannels());
    step.stage = AlignedBytes(16 * step.output.pixelBytes);
    const Index lanes = step.blockChannels / 4;
    for (Index c = 0; c < layer.outChannels(); ++c) {
        std::array<std::int32_t, 4> values = {stage.scale[c], stage.bias[c],
                                              layer.shortcut ? stage.shortcutScale[c] : 0, stage.offset[c]};
        if (layer.operation == Operation::BinaryConvolution) {
            // The kernels count differing signs, and the dot product is fanIn - 2 * count.
            values[1] += values[0] * static_cast<std::int32_t>(layer.fanIn());
            values[0] *= -2;
        }
        const Index position = sumPosition(c, step.blockChannels);
        for (Index kind = 0; kind < 4; ++kind)
            std::memcpy(step.stage.data() + 4 * ((position / lanes * 4 + kind) * lanes + position % lanes),
                        &values[kind], 4);
    }
}

} // namespace weedscope::cpu
