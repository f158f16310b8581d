#include "engine/model/qonnx_fitting.h"

#include "engine/core/error.h"
#include "engine/model/validation.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace weedscope::qonnx {
namespace {

constexpr int largestScale = INT16_MAX;

bool isWhole(double value, double tolerance)
{
    return std::abs(value - std::nearbyint(value)) <= tolerance;
}

// False if it could overflow.
bool setChannel(OutputStage& stage, std::size_t channel, double scale, double bias, std::int64_t reach)
{
    const double largest = std::abs(scale) * static_cast<double>(reach) + std::abs(bias);
    if (std::isnan(largest) || largest > INT32_MAX || std::abs(scale) > largestScale)
        return false;
    stage.scale[channel] = static_cast<std::int16_t>(std::lround(scale));
    stage.bias[channel] = static_cast<std::int32_t>(std::lround(bias));
    return true;
}

struct Biases {
    std::int64_t least = -INT32_MAX;
    std::int64_t most = INT32_MAX;

    [[nodiscard]] std::int64_t gap() const { return least - most; }
};

// Level k needs threshold * scale + bias >= k << shift, and less than that one sum earlier.
Biases biasesFor(const Staircase& stairs, std::int64_t reach, std::int64_t scale, int shift)
{
    Biases biases;
    std::int64_t level = 0;
    for (const std::int64_t threshold : stairs.thresholds) {
        level += std::int64_t{1} << shift;
        if (threshold <= reach)
            biases.least = std::max(biases.least, level - threshold * scale);
        if (threshold > -reach)
            biases.most = std::min(biases.most, level - 1 - (threshold - 1) * scale);
    }
    return biases;
}

// The gap is convex in the scale, so bisection finds where it closes, or else where it is least.
bool fitChannel(OutputStage& stage, std::size_t channel, const Staircase& stairs, std::int64_t reach)
{
    const auto gap = [&](int scale) { return biasesFor(stairs, reach, scale, stage.shift).gap(); };
    const int scale = *std::ranges::partition_point(
        std::views::iota(0, largestScale), [&](int each) { return gap(each) > 0 && gap(each + 1) < gap(each); });
    const Biases biases = biasesFor(stairs, reach, scale, stage.shift);
    return biases.gap() <= 0 &&
           setChannel(stage, channel, stairs.sign * scale,
                      static_cast<double>(std::clamp<std::int64_t>(0, biases.least, biases.most)), reach);
}

template <class Fit> bool fitWithSomeShift(Layer& layer, int mostShift, const Fit& fit)
{
    for (layer.stage.shift = 0; layer.stage.shift <= mostShift; ++layer.stage.shift)
        if (std::ranges::all_of(std::views::iota(0, layer.outChannels()), fit))
            return true;
    layer.stage.shift = 0;
    return false;
}

} // namespace

std::optional<double> commonStep(std::span<const double> values, int most)
{
    // Far more than floats lose, and far less than a network that was not quantised comes to.
    constexpr double tolerance = 5e-4;
    const auto [least, greatest] = std::ranges::minmax(values);
    const double largest = std::max(-least, greatest);
    if (largest == 0)
        return 1;
    for (int multiple = 1; multiple <= most; ++multiple) {
        const double step = largest / multiple;
        if (std::ranges::all_of(values, [&](double value) { return isWhole(value / step, tolerance); }))
            return step;
    }
    return std::nullopt;
}

bool fitStaircases(Layer& layer, const std::vector<Staircase>& channels)
{
    return fitWithSomeShift(layer, limits::shift,
                            [&](int c) { return fitChannel(layer.stage, c, channels[c], largestSum(layer, c)); });
}

double fitScores(Layer& layer, const std::vector<Line>& channels, bool roundsDown)
{
    // A binary sum is odd or even with the number of its terms, so half of it can be whole: a count of equal bits is.
    const bool binary = layer.operation == Operation::BinaryConvolution;
    const auto fitExactly = [&](int c) {
        constexpr double tolerance = 1e-6;
        const double scale = std::ldexp(channels[c].slope, layer.stage.shift);
        const double bias = std::ldexp(channels[c].intercept, layer.stage.shift);
        const double oneValue = channels[c].slope * static_cast<double>(layer.fanIn()) + channels[c].intercept;
        return isWhole(scale, tolerance * std::abs(scale)) && isWhole(bias, tolerance) &&
               (roundsDown || isWhole(oneValue, tolerance)) &&
               setChannel(layer.stage, c, scale, bias, largestSum(layer, c));
    };
    if (fitWithSomeShift(layer, roundsDown ? limits::shift : binary ? 1 : 0, fitExactly))
        return 1;
    double steepest = 0;
    double largest = 0;
    for (int c = 0; c < layer.outChannels(); ++c) {
        const auto [slope, intercept] = channels[c];
        steepest = std::max(steepest, std::abs(slope));
        largest = std::max(largest, std::abs(slope) * static_cast<double>(largestSum(layer, c)) + std::abs(intercept));
    }
    const double factor = std::floor(std::min<double>(largestScale, steepest / largest * (1 << 30))) / steepest;
    for (int c = 0; c < layer.outChannels(); ++c)
        if (roundsDown || !(factor > 0) ||
            !setChannel(layer.stage, c, std::round(channels[c].slope * factor), channels[c].intercept * factor,
                        largestSum(layer, c)))
            throw Error("its scores cannot be held in 32 bits with a 16-bit scale");
    return factor;
}

} // namespace weedscope::qonnx
