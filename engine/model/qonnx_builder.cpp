#include "engine/model/qonnx_builder.h"

#include "engine/core/error.h"
#include "engine/model/qonnx_constants.h"
#include "engine/model/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace weedscope::qonnx {

Builder::Builder(const PictureInput& input) : m_shape(input.shape)
{
    m_graph.input = {m_shape.height, m_shape.width, 3};
    const Normalisation scaling = *input.normalisation;
    // ITU-R BT.601 in 128ths, which leaves a grey picture as it is.
    if (m_shape.channels == 1)
        mixColours("grey", {38, 75, 15}, 7);
    else if (scaling.blueFirst)
        mixColours("blue first", {0, 0, 1, 0, 1, 0, 1, 0, 0}, 0);
    m_activation.prepend(Step::Kind::Linear, m_shape.channels,
                         [scaling](double pixel, int c) { return (pixel - scaling.mean[c]) / scaling.deviation[c]; });
}

Layer Builder::newLayer(const std::string& name, Operation operation, int channels, const Window& window)
{
    if (channels > limits::channels || std::ssize(m_names) >= limits::layers)
        throw Error(fmt::format("it is over the limit of {} channels or {} layers", limits::channels, limits::layers));
    Layer layer;
    layer.name = m_names.contains(name) ? fmt::format("{}.{}", name, m_names.size()) : name;
    m_names.insert(layer.name);
    layer.operation = operation;
    layer.inputs = {static_cast<int>(m_graph.layers.size())};
    layer.window = window;
    layer.stage = OutputStage::identity(channels);
    return layer;
}

void Builder::mixColours(const std::string& name, std::vector<std::int8_t> weights, int shift)
{
    Layer layer = newLayer(name, Operation::Int8Convolution, m_shape.channels);
    layer.weights = std::move(weights);
    layer.stage.shift = shift;
    layer.stage.offset.assign(m_shape.channels, (1 << shift) / 2);
    m_graph.add(std::move(layer));
}

void Builder::advance(const Window& window, int channels)
{
    if (window.height > m_shape.height + window.padTop + window.padBottom ||
        window.width > m_shape.width + window.padLeft + window.padRight)
        throw Error(fmt::format("its {}x{} window is larger than its input, {}x{}", window.height, window.width,
                                m_shape.height, m_shape.width));
    Layer probe;
    probe.inputs = {0};
    probe.window = window;
    m_shape = outputShape(probe, {m_shape});
    m_shape.channels = channels;
}

void Builder::apply(Step step)
{
    constexpr std::size_t mostSteps = 256;
    if (step.kind == Step::Kind::Other)
        throw Error("it is supported only on constants");
    if (m_activation.steps.size() >= mostSteps)
        throw Error(fmt::format("there are over {} steps of arithmetic between two layers", mostSteps));
    m_activation.steps.push_back(std::move(step));
}

void Builder::startSums(Layer layer, std::vector<Line> lines)
{
    advance(layer.window, layer.outChannels());
    m_sums = std::move(layer);
    m_activation = {};
    m_activation.prepend(Step::Kind::Linear, m_shape.channels, [lines = std::move(lines)](double sum, int c) {
        return sum * lines[c].slope + lines[c].intercept;
    });
}

int Builder::addCounting(const Layer& layer, const std::vector<Staircase>& staircases)
{
    constexpr int mostSteps = 15;
    const auto steps = static_cast<int>(staircases[0].thresholds.size());
    const int channels = layer.outChannels();
    if (steps > mostSteps || !layer.isConvolution())
        throw Error(fmt::format("the {} thresholds after '{}' are too uneven for a 16-bit scale and a shift", steps,
                                layer.name));
    Layer counting = newLayer(layer.name + ".count", Operation::Int8Convolution, channels);
    counting.weights.resize(sizeOf({channels, channels, steps}));
    Layer repeated = layer;
    repeated.stage = OutputStage::identity(channels * steps);
    repeated.stage.table.assign(256, 1);
    repeated.stage.table[0] = 0;
    repeated.weights.clear();
    std::vector<Staircase> single;
    for (int c = 0; c < channels; ++c) {
        for (const std::int64_t threshold : staircases[c].thresholds) {
            counting.weights[c * channels * steps + single.size()] = 1;
            std::copy_n(&layer.weights[c * layer.fanIn()], layer.fanIn(), std::back_inserter(repeated.weights));
            single.push_back({staircases[c].sign, {threshold}});
        }
    }
    if (!fitStaircases(repeated, single))
        throw Error(fmt::format("the sums of '{}' can overflow 32 bits", layer.name));
    counting.inputs = {m_graph.add(std::move(repeated))};
    return m_graph.add(std::move(counting));
}

void Builder::storeSums()
{
    if (!m_sums)
        return;
    const std::optional<std::size_t> at = m_activation.quantiser();
    if (!at)
        throw Error(fmt::format("the sums of '{}' reach it without a quantiser or thresholds", m_sums->name));
    const double lowest = m_activation.steps[*at].lowest;
    const double levels = m_activation.steps[*at].highest - lowest + 1;
    if (levels > 256)
        throw Error(fmt::format("the output of '{}' has {} levels, and the limit is 256", m_sums->name, levels));
    const int top = static_cast<int>(levels) - 1;

    std::vector<Staircase> staircases(m_shape.channels);
    std::vector<bool> reversed(m_shape.channels);
    for (int c = 0; c < m_shape.channels; ++c) {
        const std::int64_t reach = largestSum(*m_sums, c);
        const auto after = [&](std::size_t steps, std::int64_t sum) {
            return m_activation.value(c, static_cast<double>(sum), steps);
        };
        const auto rises = [&](std::size_t steps) { return after(steps, reach) >= after(steps, -reach); };
        // The byte must rise with what an early pool compares, even where a negative gamma then turns that round.
        const bool risesWithSum = rises(m_earlyPool ? m_earlyPool->stepsBefore : *at + 1);
        reversed[c] = risesWithSum != rises(*at + 1);
        Staircase& stairs = staircases[c];
        stairs.sign = risesWithSum ? 1 : -1;
        for (int byte = 1; byte <= top; ++byte)
            stairs.thresholds.push_back(
                *std::ranges::partition_point(std::views::iota(-reach, reach + 1), [&](std::int64_t sum) {
                    const double level = after(*at + 1, stairs.sign * sum) - lowest;
                    return (reversed[c] ? top - level : level) < byte;
                }));
    }
    Layer layer = *std::exchange(m_sums, std::nullopt);
    const int tensor =
        fitStaircases(layer, staircases) ? m_graph.add(std::move(layer)) : addCounting(layer, staircases);
    if (m_earlyPool) {
        m_earlyPool->layer.inputs = {tensor};
        m_graph.add(std::exchange(m_earlyPool, std::nullopt)->layer);
    }
    m_topByte = top;
    m_activation.steps.erase(m_activation.steps.begin(), m_activation.steps.begin() + static_cast<int>(*at) + 1);
    m_activation.prepend(Step::Kind::Monotone, m_shape.channels, [=](double byte, int c) {
        const double level = std::min<double>(byte, top);
        return lowest + (reversed[c] ? top - level : level);
    });
}

void Builder::makeBytesRise()
{
    std::vector<bool> falls(m_shape.channels);
    for (int c = 0; c < m_shape.channels; ++c)
        falls[c] = m_activation.value(c, 255) < m_activation.value(c, 0);
    if (std::count(falls.begin(), falls.end(), true) == 0)
        return;
    Layer layer = newLayer("reverse", Operation::Concatenation, m_shape.channels);
    for (int c = 0; c < m_shape.channels; ++c) {
        layer.stage.scale[c] = falls[c] ? -1 : 1;
        layer.stage.bias[c] = falls[c] ? m_topByte : 0;
    }
    m_graph.add(std::move(layer));
    m_activation.prepend(Step::Kind::Monotone, m_shape.channels, [falls, top = m_topByte](double byte, int c) {
        return falls[c] ? std::max(0.0, top - byte) : byte;
    });
}

std::vector<Table> Builder::tables() const
{
    std::vector<Table> tables(m_shape.channels);
    for (int c = 0; c < m_shape.channels; ++c)
        for (int byte = 0; byte < 256; ++byte)
            tables[c][byte] = m_activation.value(c, byte);
    return tables;
}

void Builder::lookUp(const std::vector<std::vector<std::uint8_t>>& tables)
{
    if (std::ranges::count(tables, tables[0]) == std::ssize(tables)) {
        if (m_graph.layers.empty())
            m_graph.add(newLayer("levels", Operation::Concatenation, m_shape.channels));
        m_graph.layers.back().stage.table = tables[0];
        return;
    }
    // A layer has one table, so each colour takes a layer.
    if (m_shape.channels > 3)
        throw Error("the channels of its input are quantised in different steps");
    const std::vector source = {static_cast<int>(m_graph.layers.size())};
    Layer joined = newLayer("levels", Operation::Concatenation, m_shape.channels);
    joined.inputs.clear();
    for (int c = 0; c < m_shape.channels; ++c) {
        Layer colour = newLayer("colour", Operation::Int8Convolution, 1);
        colour.inputs = source;
        colour.weights.resize(m_shape.channels);
        colour.weights[c] = 1;
        colour.stage.table = tables[c];
        joined.inputs.push_back(m_graph.add(std::move(colour)));
    }
    m_graph.add(std::move(joined));
}

std::vector<Line> Builder::linearInput(Layer& layer, std::optional<double> padValue)
{
    std::optional<LinearBytes> bytes = asTheyAre(tables(), padValue);
    if (!bytes) {
        makeBytesRise();
        bytes = lookedUp(tables(), padValue);
        if (!bytes)
            throw Error("its input and its padding are not on one scale of 256 even steps; quantise the input");
        lookUp(bytes->tables);
    }
    layer.inputs = {static_cast<int>(m_graph.layers.size())};
    layer.padValue = bytes->padByte;
    return bytes->lines;
}

void Builder::convolve(const std::string& name, const Window& window, float padValue, const std::vector<float>& weights,
                       const std::vector<double>& biases)
{
    storeSums();
    const std::optional<double> border = isPadded(window) ? std::optional<double>(padValue) : std::nullopt;
    Layer layer = newLayer(name, Operation::BinaryConvolution, static_cast<int>(biases.size()), window);
    std::optional<std::vector<Line>> lines;
    if (const std::optional<Signs> signs = asSigns(tables(), border)) {
        lines = setWeights(layer, weights, signs->lines);
        layer.thresholds = signs->thresholds;
    }
    // A bit has no zero, so signs that are padded with one take bytes too.
    if (!lines) {
        layer.operation = Operation::Int8Convolution;
        layer.thresholds.clear();
        lines = setWeights(layer, weights, linearInput(layer, border));
    }
    if (!lines)
        throw Error("its weights, times the scale of its input, are not whole multiples of one step from -128 to 127");
    for (std::size_t c = 0; c < biases.size(); ++c)
        (*lines)[c].intercept += biases[c];
    startSums(std::move(layer), std::move(*lines));
}

void Builder::maxPool(const std::string& name, const Window& window)
{
    if (m_sums && !m_earlyPool && !m_activation.quantiser()) {
        m_earlyPool = {newLayer(name, Operation::MaxPool, m_shape.channels, window), m_activation.steps.size()};
    } else {
        storeSums();
        makeBytesRise();
        m_graph.add(newLayer(name, Operation::MaxPool, m_shape.channels, window));
    }
    advance(window, m_shape.channels);
}

void Builder::averagePool(const std::string& name, const Window& window, float padValue)
{
    storeSums();
    Layer layer = newLayer(name, Operation::SumPool, m_shape.channels, window);
    std::vector<Line> lines = linearInput(layer, isPadded(window) ? std::optional<double>(padValue) : std::nullopt);
    for (Line& line : lines)
        line.slope /= window.height * window.width;
    startSums(std::move(layer), std::move(lines));
}

std::pair<Graph, double> Builder::finish()
{
    if (!m_sums || m_activation.quantiser()) {
        storeSums();
        Layer layer = newLayer("scores", Operation::Concatenation, m_shape.channels);
        std::vector<Line> lines = linearInput(layer, std::nullopt);
        startSums(std::move(layer), std::move(lines));
    }
    const bool roundsDown = m_activation.steps.back().kind == Step::Kind::Floor;
    const std::size_t count = m_activation.steps.size() - (roundsDown ? 1 : 0);
    if (m_earlyPool ||
        std::cmp_not_equal(std::ranges::count(m_activation.steps, Step::Kind::Linear, &Step::kind), count))
        throw Error(fmt::format("the scores of '{}' may only be scaled and shifted, unless quantised", m_sums->name));
    std::vector<Line> lines(m_shape.channels);
    for (int c = 0; c < m_shape.channels; ++c)
        lines[c] = m_activation.line(c, count);
    const double factor = fitScores(*m_sums, lines, roundsDown);
    m_graph.add(std::move(*m_sums));
    validate(m_graph);
    return {std::move(m_graph), factor};
}

} // namespace weedscope::qonnx
