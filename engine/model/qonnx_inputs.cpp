#include "engine/model/qonnx_inputs.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace weedscope::qonnx {
namespace {

// Within what floats lose.
bool isAt(const Line& line, double byte, double value)
{
    return std::abs(line.slope * byte + line.intercept - value) <= 5e-4 * std::abs(line.slope);
}

std::uint8_t byteOf(const Line& line, double value)
{
    return line.slope == 0 ? 0 : std::lround(std::clamp((value - line.intercept) / line.slope, 0.0, 255.0));
}

} // namespace

bool isPadded(const Window& window)
{
    return window.padTop + window.padLeft + window.padBottom + window.padRight > 0;
}

std::optional<Signs> asSigns(const std::vector<Table>& channels, std::optional<double> padValue)
{
    Signs signs;
    for (const Table& table : channels) {
        const double minus = table.front();
        const double plus = table.back();
        const auto threshold = std::ranges::count(table, minus);
        if (threshold + std::ranges::count(table, plus) != std::ssize(table) || padValue.value_or(plus) != plus)
            return std::nullopt;
        signs.lines.push_back({(plus - minus) / 2, (plus + minus) / 2});
        signs.thresholds.push_back(static_cast<std::uint8_t>(threshold));
    }
    return signs;
}

std::optional<LinearBytes> asTheyAre(const std::vector<Table>& channels, std::optional<double> padValue)
{
    LinearBytes bytes;
    for (const Table& table : channels) {
        const Line& line = bytes.lines.emplace_back((table.back() - table.front()) / 255, table.front());
        for (int byte = 0; byte < std::ssize(table); ++byte)
            if (!isAt(line, byte, table[byte]))
                return std::nullopt;
        if (!padValue)
            continue;
        bytes.padByte = byteOf(bytes.lines[0], *padValue);
        if (!isAt(line, bytes.padByte, *padValue))
            return std::nullopt;
    }
    return bytes;
}

std::optional<LinearBytes> lookedUp(const std::vector<Table>& channels, std::optional<double> padValue)
{
    std::set<double> values;
    if (padValue)
        values.insert(*padValue);
    for (const Table& table : channels)
        values.insert(table.begin(), table.end());
    const double least = *values.begin();
    std::vector<double> heights(values.size());
    std::ranges::transform(values, heights.begin(), [least](double value) { return value - least; });
    const std::optional<double> step = commonStep(heights, 255);
    if (!step)
        return std::nullopt;
    const Line line{*step, least};
    LinearBytes bytes{std::vector(channels.size(), line), byteOf(line, padValue.value_or(least))};
    for (const Table& table : channels)
        std::ranges::transform(table, bytes.tables.emplace_back(table.size()).begin(),
                               [&](double value) { return byteOf(line, value); });
    return bytes;
}

std::optional<std::vector<Line>> setWeights(Layer& layer, std::span<const float> weights,
                                            const std::vector<Line>& inputs)
{
    const bool binary = layer.operation == Operation::BinaryConvolution;
    std::vector<Line> outputs(layer.outChannels());
    std::vector<double> row(weights.size() / outputs.size());
    layer.weights.clear();
    for (Line& output : outputs) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const double weight = weights[layer.weights.size() + i];
            row[i] = weight * inputs[i % inputs.size()].slope;
            output.intercept += weight * inputs[i % inputs.size()].intercept;
        }
        const std::optional<double> step = commonStep(row, binary ? 1 : -INT8_MIN);
        if (!step)
            return std::nullopt;
        output.slope = std::ranges::max(row) / *step > INT8_MAX + 0.5 ? -*step : *step;
        for (const double weight : row) {
            const long multiple = std::lround(weight / output.slope);
            if (multiple > INT8_MAX || (binary && multiple == 0))
                return std::nullopt;
            layer.weights.push_back(static_cast<std::int8_t>(multiple));
        }
    }
    return outputs;
}

} // namespace weedscope::qonnx
