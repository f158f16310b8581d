#include "tests/support/random_graph.h"

#include "engine/bench/noise.h"
#include "engine/model/validation.h"
#include "engine/reference/reference_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace weedscope::test {
namespace {

class Generator {
public:
    explicit Generator(unsigned seed) : m_random(seed)
    {
        m_graph.input = {between(1, 13), between(1, 13), 3};
        m_picture = noisePictures(m_graph.input, 1);
    }

    Graph generate()
    {
        for (int layers = between(1, 6); layers > 0; --layers)
            add(randomLayer(), false);
        // Any operation can make the scores, so long as it reads the whole of the last tensor.
        const Shape last = tensorShapes(m_graph).back();
        const bool canBeBinary = last.size() <= limits::binaryFanIn;
        const auto ending = pick(std::array{Operation::Int8Convolution, Operation::Int8Convolution, Operation::SumPool,
                                            canBeBinary ? Operation::BinaryConvolution : Operation::MaxPool});
        add(windowed(ending, {.height = last.height, .width = last.width}, between(1, 40)), true);
        if (oneIn(8))
            add(concatenation(), true);
        validate(m_graph);
        return m_graph;
    }

private:
    int between(int low, int high) { return std::uniform_int_distribution(low, high)(m_random); }
    bool oneIn(int odds) { return between(1, odds) == 1; }
    template <class List> typename List::value_type pick(const List& list)
    {
        return list[between(0, static_cast<int>(list.size()) - 1)];
    }
    [[nodiscard]] int lastTensor() const { return static_cast<int>(m_graph.layers.size()); }

    template <class Accept> [[nodiscard]] std::vector<int> tensorsWhere(Accept accept) const
    {
        const std::vector<Shape> shapes = tensorShapes(m_graph);
        std::vector<int> tensors;
        for (int tensor = 0; tensor <= lastTensor(); ++tensor)
            if (accept(shapes[tensor]))
                tensors.push_back(tensor);
        return tensors;
    }

    Layer windowed(Operation operation, Window window, int outChannels)
    {
        const int inChannels = tensorShapes(m_graph).back().channels;
        Layer layer;
        layer.operation = operation;
        layer.inputs = {lastTensor()};
        layer.window = window;
        layer.stage = OutputStage::identity(layer.isConvolution() ? outChannels : inChannels);
        if (operation == Operation::Int8Convolution || operation == Operation::SumPool)
            layer.padValue = pick(std::array<std::uint8_t, 4>{0, 7, 128, 255});
        const bool binary = operation == Operation::BinaryConvolution;
        // With every sign against every weight, the counts inside the kernels reach their limits.
        const bool opposed = binary && oneIn(10);
        const std::size_t fanIn = static_cast<std::size_t>(window.height) * window.width * inChannels;
        const bool extreme = oneIn(4) && fanIn < 30000;
        layer.weights.resize(layer.isConvolution() ? fanIn * outChannels : 0);
        for (std::int8_t& weight : layer.weights) {
            const bool negative = opposed || oneIn(2);
            weight = static_cast<std::int8_t>(binary    ? (negative ? -1 : 1)
                                              : extreme ? (negative ? -128 : 127)
                                                        : between(-128, 127));
        }
        // Thresholds are values that occur, so that some tie.
        const std::vector<std::int32_t> values = binary ? valuesOfLastTensor() : std::vector<std::int32_t>();
        for (int c = 0; binary && c < inChannels; ++c)
            layer.thresholds.push_back(
                opposed ? 0 : values[between(0, static_cast<int>(values.size()) / inChannels - 1) * inChannels + c]);
        return layer;
    }

    [[nodiscard]] std::vector<std::int32_t> valuesOfLastTensor() const
    {
        Graph extended = m_graph;
        Layer copy;
        copy.inputs = {lastTensor()};
        copy.stage = OutputStage::identity(tensorShapes(m_graph).back().channels);
        extended.add(copy);
        return referenceTensors(extended, m_picture).back();
    }

    Layer concatenation()
    {
        const std::vector<Shape> shapes = tensorShapes(m_graph);
        const std::vector<int> others = tensorsWhere(
            [&](Shape shape) { return shape.height == shapes.back().height && shape.width == shapes.back().width; });
        Layer layer;
        layer.inputs = {lastTensor()};
        int channels = shapes.back().channels;
        for (int more = between(0, 2); more > 0 && channels < 150; --more)
            channels += shapes[*layer.inputs.insert(layer.inputs.begin(), pick(others))].channels;
        layer.stage = OutputStage::identity(channels);
        return layer;
    }

    Layer randomLayer()
    {
        const auto operation =
            pick(std::array{Operation::Int8Convolution, Operation::Int8Convolution, Operation::BinaryConvolution,
                            Operation::BinaryConvolution, Operation::BinaryConvolution, Operation::MaxPool,
                            Operation::SumPool, Operation::Concatenation});
        if (operation == Operation::Concatenation)
            return concatenation();
        const Shape input = tensorShapes(m_graph).back();
        if (oneIn(3))
            return windowed(operation, {3, 3, 1, 1, 1, 1, 1, 1}, input.channels);
        Window window{1, 1, between(1, 3), between(1, 3), between(0, 2), between(0, 2), between(0, 2), between(0, 2)};
        window.height = between(1, std::min(5, input.height + window.padTop + window.padBottom));
        window.width = between(1, std::min(5, input.width + window.padLeft + window.padRight));
        return windowed(operation, window, pick(std::array{1, 2, 3, 7, 16, 31, 32, 33, 63, 64, 65, 96, 128, 130}));
    }

    void add(Layer layer, bool exact)
    {
        layer.name = fmt::format("layer{}", lastTensor() + 1);
        const Shape output = outputShape(layer, tensorShapes(m_graph));
        const std::vector<int> shortcuts = tensorsWhere([&](Shape shape) { return shape == output; });
        if (!shortcuts.empty() && !oneIn(4))
            layer.shortcut = pick(shortcuts);
        const bool staysPlain = !layer.shortcut && largestSum(layer, 0) == 255 && oneIn(2);
        Graph extended = m_graph;
        extended.add(layer);
        if (!staysPlain)
            fitStage(layer, referenceTensors(extended, m_picture).back(), exact);
        m_graph.add(std::move(layer));
    }

    void fitStage(Layer& layer, const std::vector<std::int32_t>& sums, bool exact)
    {
        OutputStage& stage = layer.stage;
        const auto [lowest, highest] = std::ranges::minmax(sums);
        const std::int64_t spread = std::max<std::int64_t>(16, std::int64_t{highest} - lowest);
        std::int64_t largest = 1;
        for (int c = 0; c < layer.outChannels(); ++c)
            largest = std::max(largest, largestSum(layer, c));
        const int widest = static_cast<int>(std::clamp<std::int64_t>((1 << 29) / largest, 1, 32767));
        const int span = static_cast<int>(std::min<std::int64_t>(spread * widest, 1 << 28));
        stage.shift =
            exact ? between(0, 1) : std::max(0, static_cast<int>(std::bit_width(static_cast<unsigned>(span))) - 9);
        stage.leakShift = pick(std::array{0, 0, 1, 2, 30});
        const int shortcutRange = std::min(32767, 1 << stage.shift);
        for (int c = 0; c < layer.outChannels(); ++c) {
            stage.scale[c] = static_cast<std::int16_t>(between((widest + 1) / 2, widest) * (oneIn(3) ? -1 : 1));
            stage.bias[c] = static_cast<std::int32_t>(std::clamp<std::int64_t>(-std::int64_t{sums[c]} * stage.scale[c],
                                                                               -(1 << 29), 1 << 29)) +
                            between(0, span / 4);
            stage.offset[c] = between(0, 128 << stage.shift);
            if (layer.shortcut)
                stage.shortcutScale.push_back(static_cast<std::int16_t>(between(-shortcutRange, shortcutRange)));
        }
        if (!exact && oneIn(5)) {
            stage.table.resize(256);
            std::ranges::generate(stage.table, [this] { return static_cast<std::uint8_t>(between(0, 255)); });
        }
    }

    std::mt19937 m_random;
    Graph m_graph;
    std::vector<std::uint8_t> m_picture;
};

// A graph that had saturated to a constant would pass whatever the kernels did.
Graph graphThatDependsOnItsInput(unsigned seed)
{
    for (std::mt19937 seeds(seed);;) {
        Graph graph = Generator(seeds()).generate();
        const std::vector<std::uint8_t> pixels = noisePictures(graph.input, 2);
        if (referenceTensors(graph, std::span(pixels).first(graph.input.size())).back() !=
            referenceTensors(graph, std::span(pixels).last(graph.input.size())).back())
            return graph;
    }
}

} // namespace

Model randomModel(unsigned seed)
{
    Model model{graphThatDependsOnItsInput(seed),
                {},
                {1.0 / (seed + 3), seed % 2 == 0 ? std::optional(-0.5 * seed) : std::nullopt},
                {{"seed", std::to_string(seed)}}};
    for (int label = 0; label < model.graph.scoreCount(); ++label)
        model.classes.push_back(fmt::format("class {}", label));
    return model;
}

std::vector<std::uint8_t> testPictures(Shape shape)
{
    std::vector<std::uint8_t> pixels = noisePictures(shape, 2);
    pixels.insert(pixels.end(), shape.size(), 255);
    pixels.insert(pixels.end(), shape.size(), 0);
    return pixels;
}

std::string describe(const Graph& graph)
{
    const std::vector<Shape> shapes = tensorShapes(graph);
    std::string text;
    for (std::size_t i = 0; i < graph.layers.size(); ++i) {
        const Layer& layer = graph.layers[i];
        const Shape input = shapes[layer.inputs[0]];
        const Window& window = layer.window;
        text += fmt::format("\n{} {}x{} stride {}x{}: {}x{}x{} to {}x{}x{}{}", kindOf(layer, input), window.height,
                            window.width, window.strideY, window.strideX, input.height, input.width, input.channels,
                            shapes[i + 1].height, shapes[i + 1].width, shapes[i + 1].channels,
                            layer.shortcut ? " + shortcut" : "");
    }
    return text;
}

} // namespace weedscope::test
