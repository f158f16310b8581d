#include "engine/core/error.h"
#include "engine/model/qonnx.h"
#include "engine/model/qonnx_builder.h"
#include "engine/model/qonnx_constants.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace weedscope {
namespace qonnx {
namespace {

const std::set<std::string> convolutions = {"Conv", "MatMul", "Gemm", "XnorPopcountMatMul"};
const std::set<std::string> pools = {"MaxPool", "MaxPoolNHWC", "AveragePool", "GlobalAveragePool", "GlobalMaxPool"};
// They keep the order of the scores, or pick from it, which weedscope does itself.
const std::set<std::string> endings = {"Softmax", "LogSoftmax", "TopK", "ArgMax"};

bool isQonnxDomain(const std::string& domain)
{
    return domain.starts_with("qonnx.") || domain.starts_with("finn.") || domain == "finn" || domain == "onnx.brevitas";
}

// The place in our tensor, [y][x][channel], of each value of the file's.
Array viewOf(Shape shape, bool channelsLast)
{
    constexpr std::size_t countedByFloats = 1 << 24;
    Array view{{1, shape.height, shape.width, shape.channels}, {}};
    if (shape.size() > countedByFloats)
        throw Error(
            fmt::format("the shape {} is over the limit of {} values", shapeText(view.dimensions), countedByFloats));
    view.values.resize(shape.size());
    std::iota(view.values.begin(), view.values.end(), 0.F);
    return channelsLast ? view : transposed(view, {0, 3, 1, 2});
}

/// Follows the one chain of nodes that leads from the picture to the scores, and folds the rest into constants.
class Reader {
public:
    Reader(const onnx::GraphProto& graph, const PictureInput& input)
        : m_graph(graph)
        , m_builder(input)
        , m_latest(input.name)
        , m_view(viewOf(input.shape, input.channelsLast))
        , m_shapes{{m_latest, m_view.dimensions}}
    {
        for (const onnx::TensorProto& tensor : graph.initializer())
            m_stored[tensor.name()] = &tensor;
    }

    std::pair<Graph, double> read()
    {
        for (const onnx::NodeProto& node : m_graph.node()) {
            try {
                readNode(node);
            } catch (const Error& error) {
                throw Error(fmt::format("node '{}' ({}): {}", nameOf(node), node.op_type(), error.what()));
            }
        }
        if (m_graph.output().empty() || std::ranges::any_of(m_graph.output(), [this](const auto& output) {
                return output.name() != m_latest && !m_picks.contains(output.name());
            }))
            throw Error("its only output must be the end of its last layer");
        if (m_border || std::ssize(m_view.values) != m_builder.shape().channels ||
            !std::ranges::is_sorted(m_view.values))
            throw Error(fmt::format("its output has the shape {}, and a classifier's is [batch, classes]",
                                    shapeText(m_view.dimensions)));
        return m_builder.finish();
    }

private:
    /// What a Pad or an Im2Col leaves for the next node.
    struct Border {
        Window window;
        float value;
        bool unfolded;
    };

    [[noreturn]] static void refuse(const Node& node)
    {
        throw Error(fmt::format("the operator {} is not supported", node.type()));
    }

    const Array* constant(const std::string& name)
    {
        if (name.empty() || m_shapes.contains(name))
            return nullptr;
        if (!m_constants.contains(name)) {
            if (!m_stored.contains(name))
                throw Error(fmt::format("nothing before it makes its input '{}'", name));
            keep(name, arrayOf(*m_stored[name]));
        }
        return &m_constants[name];
    }

    void keep(const std::string& name, Array array)
    {
        constexpr std::int64_t mostValues = 1 << 29;
        m_values += sizeOf(array.dimensions);
        if (m_values > mostValues)
            throw Error(fmt::format("the constants so far are over the limit of {} values", mostValues));
        m_constants[name] = std::move(array);
    }

    void readNode(const onnx::NodeProto& proto)
    {
        Node node{proto, {}};
        if (proto.output().empty() ||
            !(proto.domain().empty() || proto.domain() == "ai.onnx" || isQonnxDomain(proto.domain())))
            refuse(node);
        std::vector<std::size_t> live;
        for (const std::string& name : proto.input()) {
            if (m_picks.contains(name))
                return readAfterEnding(node);
            if (m_shapes.contains(name))
                live.push_back(node.inputs.size());
            node.inputs.push_back(constant(name));
        }
        if (node.type() == "Shape" && node.inputs.size() == 1 && proto.attribute().empty()) {
            const std::vector<int>& sizes = live.empty() ? node.constant(0).dimensions : m_shapes[proto.input(0)];
            return keep(proto.output(0), {{static_cast<int>(sizes.size())}, {sizes.begin(), sizes.end()}});
        }
        if (live.empty())
            return keep(proto.output(0), fold(node));
        if (live.size() > 1 || proto.input(static_cast<int>(live[0])) != m_latest)
            throw Error("it joins or starts a branch, and only a chain of layers is supported");
        if (endings.contains(node.type()) && live[0] == 0 && node.integer("largest", 1) != 0)
            return m_picks.insert(proto.output().begin(), proto.output().end());
        follow(node, live[0]);
        m_latest = proto.output(0);
        m_shapes[m_latest] = m_view.dimensions;
    }

    void readAfterEnding(const Node& node)
    {
        static const std::set<std::string> passing = {"Identity", "Cast", "Reshape", "Squeeze", "Flatten"};
        if (!passing.contains(node.type()) && !endings.contains(node.type()))
            throw Error("it comes after the scores have been through Softmax or TopK");
        m_picks.insert(node.proto.output().begin(), node.proto.output().end());
    }

    static Array fold(const Node& node)
    {
        if (std::optional<Array> picked = selected(node))
            return std::move(*picked);
        if (!node.has(0))
            refuse(node);
        if (std::optional<Array> moved = rearranged(node, node.constant(0)))
            return std::move(*moved);
        const std::vector<Step> steps = stepsOf(node, 0, node.constant(0).dimensions.size());
        if (steps.empty())
            refuse(node);
        return folded(steps, node.constant(0));
    }

    void follow(const Node& node, std::size_t subject)
    {
        const bool multiplies = node.type().ends_with("MatMul");
        if (m_border && !(m_border->unfolded ? multiplies : node.type() == "Conv" || node.type() == "AveragePool"))
            throw Error("a Pad must lead straight to Conv or AveragePool, and an Im2Col to MatMul");
        if (subject == 0) {
            if (std::optional<Array> view = rearranged(node, m_view)) {
                m_view = std::move(*view);
                return;
            }
            if (convolutions.contains(node.type()))
                return node.type() == "Conv" ? convolve(node) : multiply(node);
            if (pools.contains(node.type()))
                return pool(node);
            if (node.type() == "Pad" || node.type() == "Im2Col")
                return pad(node);
        }
        std::vector<Step> steps = stepsOf(node, subject, m_view.dimensions.size());
        if (steps.empty())
            refuse(node);
        for (Step& step : steps) {
            step.operand.values = byChannel(step.operand);
            m_builder.apply(std::move(step));
        }
    }

    [[nodiscard]] std::vector<float> byChannel(const Array& operand) const
    {
        std::vector<float> channels(m_builder.shape().channels, operand.values[0]);
        if (operand.values.size() == 1)
            return channels;
        const std::vector<float> values = broadcast(operand, m_view.dimensions);
        const auto channelOf = [&](std::size_t i) {
            return static_cast<std::size_t>(m_view.values[i]) % channels.size();
        };
        for (std::size_t i = 0; i < values.size(); ++i)
            channels[channelOf(i)] = values[i];
        for (std::size_t i = 0; i < values.size(); ++i)
            if (channels[channelOf(i)] != values[i])
                throw Error(
                    fmt::format("its constant of shape {} differs within a channel", shapeText(operand.dimensions)));
        return channels;
    }

    void requirePicture(bool channelsLast) const
    {
        const Array expected = viewOf(m_builder.shape(), channelsLast);
        if (m_view.dimensions != expected.dimensions || m_view.values != expected.values)
            throw Error(fmt::format("its input of shape {} must be the last layer's pixels in order, as {}",
                                    shapeText(m_view.dimensions), shapeText(expected.dimensions)));
    }

    void pad(const Node& node)
    {
        const bool unfolds = node.type() == "Im2Col";
        requirePicture(unfolds);
        if (unfolds) {
            m_border = {node.window(node.integers("kernel_size"), m_builder.shape()), node.real("pad_value", 0), true};
            return;
        }
        const Integers pads = node.integersOrInput("pads", 1);
        if (node.text("mode", "constant") != "constant" || node.has(3) || pads.size() != 8 ||
            (pads[0] | pads[1] | pads[4] | pads[5]) != 0)
            throw Error("only rows and columns can be padded, with a constant");
        m_border = {windowOf({1, 1}, {1, 1}, {pads[2], pads[3], pads[6], pads[7]}),
                    node.has(2) ? node.scalar(2) : node.real("value", 0), false};
    }

    // With the padding of a Pad before it.
    std::pair<Window, float> padded(Window window)
    {
        const std::optional<Border> border = std::exchange(m_border, std::nullopt);
        if (!border || !isPadded(border->window))
            return {window, 0};
        if (isPadded(window) && border->value != 0)
            throw Error("it adds zeros to the padding of another value");
        window.padTop += border->window.padTop;
        window.padLeft += border->window.padLeft;
        window.padBottom += border->window.padBottom;
        window.padRight += border->window.padRight;
        return {window, border->value};
    }

    static std::vector<double> biasesOf(const Node& node, int outputs)
    {
        const std::vector<float> biases =
            node.has(2) ? broadcast(node.constant(2), {outputs}) : std::vector<float>(outputs);
        return {biases.begin(), biases.end()};
    }

    void convolve(const Node& node)
    {
        requirePicture(false);
        const std::vector<int>& sizes = node.constant(1).dimensions;
        const auto [window, padValue] =
            padded(node.window(sizes.size() == 4 ? Integers{sizes[2], sizes[3]} : Integers(), m_builder.shape()));
        if (sizes[1] != m_builder.shape().channels)
            throw Error(
                fmt::format("its weights of shape {} do not suit {}", shapeText(sizes), shapeText(m_view.dimensions)));
        m_builder.convolve(nameOf(node.proto), window, padValue, transposed(node.constant(1), {0, 2, 3, 1}).values,
                           biasesOf(node, sizes[0]));
        m_view = viewOf(m_builder.shape(), false);
    }

    void multiply(const Node& node)
    {
        const Shape input = m_builder.shape();
        const std::optional<Border> unfolded = std::exchange(m_border, std::nullopt);
        const bool isDense =
            !unfolded && !m_view.dimensions.empty() && std::cmp_equal(m_view.dimensions.back(), input.size());
        if (!isDense)
            requirePicture(true);
        const Window window = unfolded ? unfolded->window : isDense ? Window{input.height, input.width} : Window{};
        const std::size_t fanIn = std::size_t{1} * window.height * window.width * input.channels;
        const Array matrix = node.integer("transB", 0) != 0 ? node.constant(1) : transposed(node.constant(1), {});
        if (matrix.dimensions.size() != 2 || std::cmp_not_equal(matrix.dimensions[1], fanIn) ||
            node.integer("transA", 0) != 0)
            throw Error(fmt::format("its weights of shape {} do not suit {}", shapeText(node.constant(1).dimensions),
                                    shapeText(m_view.dimensions)));

        std::vector<double> biases = biasesOf(node, matrix.dimensions[0]);
        for (double& bias : biases)
            bias *= node.real("beta", 1);
        const float alpha = node.real("alpha", 1);
        const bool countsEqualBits = node.type() == "XnorPopcountMatMul";
        std::vector<float> weights(matrix.values.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const float weight = matrix.values[i];
            const std::size_t place = isDense ? i - i % fanIn + static_cast<std::size_t>(m_view.values[i % fanIn]) : i;
            // For bits, x == w is x * (2w - 1) + 1 - w.
            weights[place] = countsEqualBits ? 2 * weight - 1 : alpha * weight;
            biases[i / fanIn] += countsEqualBits ? 1 - weight : 0;
        }
        m_builder.convolve(nameOf(node.proto), window, unfolded ? unfolded->value : 0, weights, biases);
        std::vector<int> dimensions = m_view.dimensions;
        m_view = viewOf(m_builder.shape(), true);
        if (isDense) {
            dimensions.back() = matrix.dimensions[0];
            m_view.dimensions = dimensions;
        }
    }

    void pool(const Node& node)
    {
        const bool channelsLast = node.type() == "MaxPoolNHWC";
        requirePicture(channelsLast);
        const Shape input = m_builder.shape();
        const Window own = node.window(node.integers("kernel_shape", {input.height, input.width}), input);
        const auto [window, padValue] = padded(own);
        if (node.type().find("Max") != std::string::npos)
            m_builder.maxPool(nameOf(node.proto), window);
        else if (isPadded(own) && node.integer("count_include_pad", 0) == 0)
            throw Error("its padding must count in the average");
        else
            m_builder.averagePool(nameOf(node.proto), window, padValue);
        m_view = viewOf(m_builder.shape(), channelsLast);
    }

    const onnx::GraphProto& m_graph;
    Builder m_builder;
    std::map<std::string, const onnx::TensorProto*> m_stored;
    std::map<std::string, Array> m_constants;
    std::int64_t m_values = 0;
    /// The latest tensor of the chain.
    std::string m_latest;
    Array m_view;
    std::optional<Border> m_border;
    /// Of every tensor of the chain.
    std::map<std::string, std::vector<int>> m_shapes;
    /// The tensors after one of the endings.
    std::set<std::string> m_picks;
};

bool startsByDividingBy255(const onnx::GraphProto& graph, const std::string& input)
{
    const onnx::NodeProto& first = graph.node(0);
    if (first.input_size() != 2 || first.input(0) != input)
        return false;
    const auto operand = std::ranges::find(graph.initializer(), first.input(1), &onnx::TensorProto::name);
    return operand != graph.initializer().end() && (first.op_type() == "Div" || first.op_type() == "Mul") &&
           arrayOf(*operand).values == std::vector{first.op_type() == "Div" ? 255 : 1 / 255.F};
}

} // namespace
} // namespace qonnx

bool isQonnx(const onnx::ModelProto& proto)
{
    return std::ranges::any_of(proto.graph().node(), qonnx::isQonnxDomain, &onnx::NodeProto::domain);
}

Model readQonnxModel(const onnx::ModelProto& proto, const std::string& normalisation)
{
    Model model;
    PictureInput input = readPictureInput(proto, normalisation, model);
    if (!input.normalisation) {
        const bool divides = qonnx::startsByDividingBy255(proto.graph(), input.name);
        input.normalisation = divides ? rawPixels : unitPixels;
        assume(model, "pixels",
               input.normalisation->formula() +
                   (divides ? ", since the file divides by 255" : ", since the file does not say"));
    }
    double factor = 1;
    std::tie(model.graph, factor) = qonnx::Reader(proto.graph(), input).read();
    readForeignMetadata(proto, model);
    model.calibration.scoreScale /= factor;
    if (model.calibration.strangerScore)
        *model.calibration.strangerScore *= factor;
    model.provenance["format"] = "QONNX, converted to the integer graph";
    return model;
}

} // namespace weedscope
