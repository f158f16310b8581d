#include "engine/reference/reference_engine.h"

#include "engine/core/stopwatch.h"
#include "engine/model/stage.h"

#include <algorithm>
#include <numeric>

namespace weedscope {
namespace {

using Values = std::vector<std::int32_t>;

// What the layer reads for output pixel (y, x), as [row][column][channel].
Values windowAt(const Layer& layer, const Values& input, Shape shape, int y, int x)
{
    const Window& window = layer.window;
    const bool binary = layer.operation == Operation::BinaryConvolution;
    const int top = y * window.strideY - window.padTop;
    const int left = x * window.strideX - window.padLeft;
    Values values;
    for (int row = top; row < top + window.height; ++row) {
        for (int column = left; column < left + window.width; ++column) {
            if (row < 0 || column < 0 || row >= shape.height || column >= shape.width) {
                values.insert(values.end(), shape.channels, binary ? 1 : layer.padValue);
                continue;
            }
            for (int c = 0; c < shape.channels; ++c) {
                const std::int32_t value = input[(row * shape.width + column) * shape.channels + c];
                values.push_back(!binary ? value : value >= layer.thresholds[c] ? 1 : -1);
            }
        }
    }
    return values;
}

std::int32_t sumOf(const Layer& layer, const Values& window, int channel)
{
    if (layer.isConvolution())
        return std::inner_product(window.begin(), window.end(), &layer.weights[channel * window.size()], 0);
    std::int32_t result = 0;
    for (std::size_t i = channel; i < window.size(); i += layer.outChannels())
        result = layer.operation == Operation::SumPool ? result + window[i] : std::max(result, window[i]);
    return result;
}

std::int32_t applyStage(const OutputStage& stage, int channel, std::int32_t sum, std::int32_t shortcut, bool isScore)
{
    const std::int32_t carried = stage.shortcutScale.empty() ? 0 : shortcut * stage.shortcutScale[channel];
    return stageOutput(stage, channel, sum * stage.scale[channel] + carried, isScore);
}

Values outputOf(const Graph& graph, const Tensors& tensors, const std::vector<Shape>& shapes)
{
    const Layer& layer = graph.layers[tensors.size() - 1];
    const Shape shape = shapes[tensors.size()];
    Values output;
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            // Only a concatenation has several inputs; its window is one pixel, and passes through unchanged.
            Values window;
            for (const int input : layer.inputs)
                std::ranges::copy(windowAt(layer, tensors[input], shapes[input], y, x), std::back_inserter(window));
            for (int c = 0; c < shape.channels; ++c) {
                const std::int32_t shortcut = layer.shortcut ? tensors[*layer.shortcut][output.size()] : 0;
                output.push_back(
                    applyStage(layer.stage, c, sumOf(layer, window, c), shortcut, &layer == &graph.layers.back()));
            }
        }
    }
    return output;
}

Tensors run(const Graph& graph, std::span<const std::uint8_t> picture, std::vector<double>& layerMs)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    Tensors tensors = {Values(picture.begin(), picture.end())};
    Stopwatch watch;
    for (double& ms : layerMs) {
        tensors.push_back(outputOf(graph, tensors, shapes));
        ms += watch.lapMs();
    }
    return tensors;
}

class ReferenceEngine : public Engine {
public:
    explicit ReferenceEngine(Graph graph) : m_graph(std::move(graph)) {}

    [[nodiscard]] Device device() const override { return {referenceEngineName, "weedscope"}; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        const std::size_t size = m_graph.input.size();
        for (std::size_t image = 0; image < pixels.size() / size; ++image)
            std::ranges::copy(referenceTensors(m_graph, pixels.subspan(image * size, size)).back(),
                              &scores[image * m_graph.scoreCount()]);
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        Profile profile{std::vector<double>(m_graph.layers.size())};
        for (std::size_t at = 0; at < pixels.size(); at += m_graph.input.size())
            run(m_graph, pixels.subspan(at, m_graph.input.size()), profile.layerMs);
        return profile;
    }

    Tensors trace(std::span<const std::uint8_t> picture) override { return referenceTensors(m_graph, picture); }

private:
    Graph m_graph;
};

} // namespace

Tensors referenceTensors(const Graph& graph, std::span<const std::uint8_t> pixels)
{
    std::vector<double> layerMs(graph.layers.size());
    return run(graph, pixels, layerMs);
}

std::unique_ptr<Engine> makeReferenceEngine(const Graph& graph)
{
    return std::make_unique<ReferenceEngine>(graph);
}

} // namespace weedscope
