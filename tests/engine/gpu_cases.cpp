#include "tests/engine/gpu_cases.h"

#include "engine/bench/noise.h"
#include "engine/model/validation.h"
#include "engine/reference/reference_engine.h"
#include "tests/support/random_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace weedscope::test {
namespace {

class Builder {
public:
    Graph graph{{5, 4, 3}, {}};

    int copy(std::vector<int> inputs)
    {
        Layer layer;
        int channels = 0;
        for (const int input : inputs)
            channels += tensorShapes(graph)[input].channels;
        layer.inputs = std::move(inputs);
        layer.stage = OutputStage::identity(channels);
        return graph.add(layer);
    }

    int pool(Operation operation, int input, Window window)
    {
        const int tensor = copy({input});
        graph.layers.back().operation = operation;
        graph.layers.back().window = window;
        spreadOverBytes();
        return tensor;
    }

    int convolve(Operation operation, int input, Window window, int channels, std::optional<int> shortcut = {},
                 int lowestWeight = -128)
    {
        const bool binary = operation == Operation::BinaryConvolution;
        const int inChannels = tensorShapes(graph)[input].channels;
        Layer layer;
        layer.operation = operation;
        layer.inputs = {input};
        layer.window = window;
        layer.weights.resize(static_cast<std::size_t>(channels) * window.height * window.width * inChannels);
        for (std::int8_t& weight : layer.weights)
            weight = static_cast<std::int8_t>(binary ? 2 * between(0, 1) - 1 : between(lowestWeight, 127));
        for (int c = 0; binary && c < inChannels; ++c)
            layer.thresholds.push_back(between(110, 146));
        layer.stage = OutputStage::identity(channels);
        layer.shortcut = shortcut;
        layer.stage.shortcutScale.assign(shortcut ? channels : 0, 1);
        const int tensor = graph.add(layer);
        spreadOverBytes();
        return tensor;
    }

private:
    int between(int low, int high) { return std::uniform_int_distribution(low, high)(m_random); }

    // Fits the last stage to the sums of one picture, so that few values saturate.
    void spreadOverBytes()
    {
        const std::vector<std::int32_t> sums = referenceTensors(graph, noisePictures(graph.input, 1)).back();
        const auto [lowest, highest] = std::ranges::minmax(sums);
        OutputStage& stage = graph.layers.back().stage;
        stage.shift = std::max(0, static_cast<int>(std::bit_width(static_cast<unsigned>(highest - lowest))) - 8);
        std::ranges::fill(stage.offset, (128 << stage.shift) - (lowest + highest) / 2);
    }

    std::mt19937 m_random{1};
};

} // namespace

Graph awkwardGraph()
{
    using enum Operation;
    constexpr Window same{3, 3, 1, 1, 1, 1, 1, 1};
    Builder builder;
    const int stem = builder.convolve(Int8Convolution, 0, same, 16);
    const int repeated = builder.copy({stem, stem, stem});
    const int first = builder.convolve(BinaryConvolution, stem, same, 48, repeated);
    const int second = builder.convolve(BinaryConvolution, stem, {}, 7);
    const int joined = builder.copy({second, builder.pool(MaxPool, first, same)});
    const int onlySigns = builder.convolve(BinaryConvolution, joined, {}, 1000);
    const int narrow = builder.convolve(BinaryConvolution, onlySigns, {5, 4, 4, 3, 2, 2, 2, 2}, 9);
    const int wide = builder.convolve(Int8Convolution, narrow, {}, 700);
    builder.convolve(Int8Convolution, wide, {2, 2}, 5, {}, 100);
    builder.graph.layers.back().stage = OutputStage::identity(5);
    validate(builder.graph);
    return builder.graph;
}

std::string differenceFromReference(Engine& engine, const Graph& graph)
{
    const std::vector<std::uint8_t> pixels = testPictures(graph.input);
    const auto picture = std::span(pixels).first(graph.input.size());
    const Tensors expected = referenceTensors(graph, picture);
    const Tensors traced = engine.trace(picture);
    if (traced.size() != expected.size() || traced.back().empty())
        return "the trace is incomplete" + describe(graph);
    for (std::size_t tensor = 0; tensor < expected.size(); ++tensor)
        if (!traced[tensor].empty() && traced[tensor] != expected[tensor])
            return fmt::format("tensor {} differs at {}{}", tensor,
                               std::ranges::mismatch(traced[tensor], expected[tensor]).in1 - traced[tensor].begin(),
                               describe(graph));
    if (scoresOf(engine, graph, pixels) != scoresOf(*makeReferenceEngine(graph), graph, pixels))
        return "the scores of a batch differ" + describe(graph);
    return {};
}

} // namespace weedscope::test
