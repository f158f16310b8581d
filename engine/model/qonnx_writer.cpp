#include "engine/core/error.h"
#include "engine/model/foreign_file.h"
#include "engine/model/onnx_metadata.h"
#include "engine/model/qonnx.h"
#include "engine/model/qonnx_constants.h"
#include "engine/model/qonnx_inputs.h"
#include "engine/model/stage.h"
#include "engine/model/validation.h"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

namespace weedscope {
namespace qonnx {
namespace {

constexpr const char* domain = "qonnx.custom_op.general";
// QONNX keeps every tensor in floats, which hold whole numbers up to here.
constexpr std::int64_t exactInFloats = 1 << 24;

using Thresholds = std::vector<std::uint8_t>;

template <class Values> Array channelsOf(const Values& values, std::size_t rank)
{
    Array array{std::vector<int>(rank, 1), {values.begin(), values.end()}};
    array.dimensions[1] = static_cast<int>(values.size());
    return array;
}

// For each tensor that is only ever read as signs, through any plain max pools, the thresholds of its reader.
std::vector<Thresholds> signsWanted(const Graph& graph)
{
    std::vector<int> readers(graph.layers.size() + 1);
    for (const Layer& layer : graph.layers)
        for (const int tensor : layer.tensorsRead())
            ++readers[tensor];
    std::vector<Thresholds> wanted(readers.size());
    for (std::size_t made = graph.layers.size(); made > 0; --made) {
        const Layer& layer = graph.layers[made - 1];
        const int input = layer.inputs[0];
        if (input == 0 || readers[input] > 1)
            continue;
        const bool passes =
            layer.operation == Operation::MaxPool && layer.stage == OutputStage::identity(layer.outChannels());
        wanted[input] = passes ? wanted[made] : layer.thresholds;
    }
    return wanted;
}

void requireExact(const char* what, std::int64_t reach)
{
    if (reach >= exactInFloats)
        throw Error(fmt::format("its {} can reach {}, and the floats of QONNX are exact only up to {}", what, reach,
                                exactInFloats));
}

// Where a channel's output reaches each of these bytes: in its sum, or with a shortcut in the two scaled and added.
std::vector<float> thresholdsOf(const Layer& layer, int channel, int firstByte, int lastByte)
{
    const OutputStage& stage = layer.stage;
    const std::int64_t sums = largestSum(layer, channel);
    requireExact("sums", sums);
    const int scale = std::abs(stage.scale[channel]);
    const int carried = layer.shortcut ? 255 * std::abs(stage.shortcutScale[channel]) : 0;
    const std::int64_t reach = layer.shortcut ? sums * scale + carried : sums;
    // Floats hold even numbers exactly up to twice as far.
    const bool isEven = layer.operation == Operation::BinaryConvolution && layer.fanIn() % 2 == 0;
    std::vector<float> thresholds;
    for (int byte = firstByte; byte <= lastByte; ++byte) {
        const std::int64_t threshold =
            *std::ranges::partition_point(std::views::iota(-reach, reach + 1), [&](std::int64_t x) {
                return stageOutput(stage, channel, static_cast<std::int32_t>(layer.shortcut ? x : x * scale), false) <
                       byte;
            });
        // A scaled sum that is too large to be exact does no harm while it is then past every threshold.
        const bool isCrossed = threshold > -reach && threshold <= reach;
        const std::int64_t product = std::min(sums * scale, std::abs(threshold) + carried);
        if (isCrossed && layer.shortcut)
            requireExact("sums, scaled to take the shortcut,",
                         std::max(std::abs(threshold), isEven ? product / 2 : product));
        thresholds.push_back(static_cast<float>(isCrossed || !layer.shortcut ? threshold : 2 * threshold));
    }
    return thresholds;
}

class Writer {
public:
    Writer(const Graph& graph, onnx::GraphProto& proto)
        : m_graph(graph)
        , m_proto(proto)
        , m_shapes(tensorShapes(graph))
        , m_signs(signsWanted(graph))
    {
    }

    void write()
    {
        m_proto.set_name("weedscope");
        m_tensors = {{"image", {1, 3, m_graph.input.height, m_graph.input.width}}};
        describe(*m_proto.add_input(), m_tensors[0]);
        annotate("image", "UINT8");
        for (const Layer& layer : m_graph.layers) {
            try {
                m_tensors.push_back(writeLayer(layer));
            } catch (const Error& error) {
                throw Error(fmt::format("layer '{}': {}", layer.name, error.what()));
            }
        }
        m_proto.mutable_node()->rbegin()->set_output(0, "scores");
        m_proto.mutable_value_info()->RemoveLast();
        describe(*m_proto.add_output(), {"scores", m_tensors.back().dimensions});
    }

private:
    struct Tensor {
        std::string name;
        std::vector<int> dimensions;
    };

    static void describe(onnx::ValueInfoProto& value, const Tensor& tensor)
    {
        describeValue(value, tensor.name, onnx::TensorProto::FLOAT,
                      {tensor.dimensions.begin(), tensor.dimensions.end()});
    }

    void annotate(const std::string& tensor, const char* type)
    {
        onnx::TensorAnnotation& annotation = *m_proto.add_quantization_annotation();
        annotation.set_tensor_name(tensor);
        onnx::StringStringEntryProto& entry = *annotation.add_quant_parameter_tensor_names();
        entry.set_key("finn_datatype");
        entry.set_value(type);
    }

    onnx::NodeProto& lastNode() { return *m_proto.mutable_node()->rbegin(); }

    // `dimensions` are of its output, if they are not those of its input.
    Tensor addNode(const char* type, const Tensor& input, const std::vector<std::string>& others = {},
                   const std::vector<int>& dimensions = {})
    {
        onnx::NodeProto& node = *m_proto.add_node();
        node.set_op_type(type);
        node.set_name(fmt::format("{}_{}", type, m_proto.node_size()));
        node.add_input(input.name);
        node.mutable_input()->Add(others.begin(), others.end());
        Tensor output{node.name() + "_out", dimensions.empty() ? input.dimensions : dimensions};
        node.add_output(output.name);
        describe(*m_proto.add_value_info(), output);
        return output;
    }

    template <class T> std::string constant(const std::vector<int>& dimensions, const std::vector<T>& values)
    {
        onnx::TensorProto& tensor = *m_proto.add_initializer();
        tensor.set_name(fmt::format("constant_{}", m_proto.initializer_size()));
        tensor.set_data_type(std::is_same_v<T, float> ? onnx::TensorProto::FLOAT : onnx::TensorProto::INT64);
        tensor.mutable_dims()->Add(dimensions.begin(), dimensions.end());
        tensor.set_raw_data(values.data(), values.size() * sizeof(T));
        describeValue(*m_proto.add_value_info(), tensor.name(), tensor.data_type(),
                      {dimensions.begin(), dimensions.end()});
        return tensor.name();
    }

    template <class Values> Tensor perChannel(const char* type, const Tensor& input, const Values& values)
    {
        const Array operand = channelsOf(values, input.dimensions.size());
        return addNode(type, input, {constant(operand.dimensions, operand.values)});
    }

    Tensor threshold(const Tensor& input, const std::vector<float>& thresholds, bool bipolar)
    {
        const int channels = input.dimensions[1];
        Tensor output = addNode("MultiThreshold", input,
                                {constant({channels, static_cast<int>(thresholds.size()) / channels}, thresholds)});
        lastNode().set_domain(domain);
        setAttribute(lastNode(), "out_dtype", bipolar ? "BIPOLAR" : "UINT8");
        setAttribute(lastNode(), "out_scale", bipolar ? 2.F : 1.F);
        setAttribute(lastNode(), "out_bias", bipolar ? -1.F : 0.F);
        setAttribute(lastNode(), "data_layout", input.dimensions.size() == 2 ? "NC" : "NCHW");
        annotate(output.name, bipolar ? "BIPOLAR" : "UINT8");
        return output;
    }

    // After a dense layer, FINN wants [1, channels].
    Tensor withRank(const Tensor& tensor, std::size_t rank)
    {
        if (tensor.dimensions.size() == rank)
            return tensor;
        std::vector<int> dimensions(rank, 1);
        dimensions[1] = sizeOf(tensor.dimensions);
        return addNode("Reshape", tensor,
                       {constant({static_cast<int>(rank)}, Integers(dimensions.begin(), dimensions.end()))},
                       dimensions);
    }

    [[nodiscard]] std::vector<int> outputDimensions() const
    {
        const Shape shape = m_shapes[m_tensors.size()];
        return {1, shape.channels, shape.height, shape.width};
    }

    Tensor slide(const char* type, Tensor input, Window window, float padValue,
                 const std::vector<std::string>& weights = {})
    {
        input = withRank(input, 4);
        if (isPadded(window) && padValue != 0) {
            std::vector<int> dimensions = input.dimensions;
            dimensions[2] += window.padTop + window.padBottom;
            dimensions[3] += window.padLeft + window.padRight;
            const Integers pads = {0, 0, window.padTop, window.padLeft, 0, 0, window.padBottom, window.padRight};
            input = addNode("Pad", input, {constant({8}, pads), constant({}, std::vector{padValue})}, dimensions);
            window = {window.height, window.width, window.strideY, window.strideX};
        }
        Tensor output = addNode(type, input, weights, outputDimensions());
        setAttribute(lastNode(), "kernel_shape", Integers{window.height, window.width});
        setAttribute(lastNode(), "strides", Integers{window.strideY, window.strideX});
        setAttribute(lastNode(), "pads", Integers{window.padTop, window.padLeft, window.padBottom, window.padRight});
        return output;
    }

    Tensor convolve(const Layer& layer, const std::vector<float>& signs)
    {
        const bool binary = layer.operation == Operation::BinaryConvolution;
        const Shape shape = m_shapes[layer.inputs[0]];
        Tensor input = m_tensors[layer.inputs[0]];
        if (binary && m_signs[layer.inputs[0]].empty())
            input = threshold(input, {layer.thresholds.begin(), layer.thresholds.end()}, true);
        Array weights{{layer.outChannels(), layer.window.height, layer.window.width, shape.channels},
                      {layer.weights.begin(), layer.weights.end()}};
        for (std::size_t i = 0; i < weights.values.size(); ++i)
            weights.values[i] *= signs[i / layer.fanIn()];
        weights = transposed(weights, {0, 3, 1, 2});
        const bool isDense = layer.window == Window{shape.height, shape.width};
        if (isDense)
            weights = transposed({{layer.outChannels(), static_cast<int>(layer.fanIn())}, weights.values}, {});
        const std::string name = constant(weights.dimensions, weights.values);
        // -128 may have been negated.
        annotate(name, binary ? "BIPOLAR" : std::ranges::max(weights.values) > INT8_MAX ? "INT9" : "INT8");
        Tensor sums = isDense ? addNode("MatMul", withRank(input, 2), {name}, {1, layer.outChannels()})
                              : slide("Conv", input, layer.window, binary ? 1.F : layer.padValue, {name});
        if (!isDense)
            setAttribute(lastNode(), "group", 1);
        return sums;
    }

    Tensor operate(const Layer& layer)
    {
        const Tensor& input = m_tensors[layer.inputs[0]];
        const Window& window = layer.window;
        if (layer.operation == Operation::MaxPool)
            return maxPool(layer);
        if (layer.operation == Operation::SumPool) {
            const std::vector<int> dimensions = {layer.outChannels(), 1, window.height, window.width};
            const std::string ones = constant(dimensions, std::vector<float>(sizeOf(dimensions), 1));
            annotate(ones, "BINARY");
            Tensor sums = slide("Conv", input, window, layer.padValue, {ones});
            setAttribute(lastNode(), "group", layer.outChannels());
            return sums;
        }
        if (layer.inputs.size() == 1)
            return input;
        std::vector<std::string> others;
        for (const int other : layer.inputs | std::views::drop(1)) {
            // The qonnx package loses a tensor that one node reads twice.
            const Tensor tensor = withRank(m_tensors[other], 4);
            others.push_back(std::ranges::count(layer.inputs, other) > 1 ? addNode("Identity", tensor).name
                                                                         : tensor.name);
        }
        Tensor joined = addNode("Concat", withRank(input, 4), others, outputDimensions());
        setAttribute(lastNode(), "axis", 1);
        return joined;
    }

    // ONNX pads a max pool with less than anything, but only by less than its window.
    Tensor maxPool(const Layer& layer)
    {
        const Window& window = layer.window;
        if (std::max(window.padTop, window.padBottom) >= window.height ||
            std::max(window.padLeft, window.padRight) >= window.width)
            throw Error("its padding is as large as its window, which ONNX's MaxPool does not allow");
        return slide("MaxPool", m_tensors[layer.inputs[0]], window, 0);
    }

    // The sum times its scale, with the shortcut's share.
    Tensor withShortcut(const Layer& layer, const Tensor& sums)
    {
        const Tensor shortcut = withRank(m_tensors[*layer.shortcut], sums.dimensions.size());
        const Tensor scaled = perChannel("Mul", sums, layer.stage.scale);
        return addNode("Add", scaled, {perChannel("Mul", shortcut, layer.stage.shortcutScale).name});
    }

    Tensor writeScores(const Layer& layer)
    {
        const OutputStage& stage = layer.stage;
        if (stage.leakShift != 0 || layer.shortcut)
            throw Error("the scores must be the sums, scaled and shifted, with no activation or shortcut");
        std::vector<double> scales;
        std::vector<double> biases;
        for (int c = 0; c < layer.outChannels(); ++c) {
            scales.push_back(std::ldexp(stage.scale[c], -stage.shift));
            biases.push_back(std::ldexp(stage.bias[c] + stage.offset[c], -stage.shift));
        }
        const Tensor sums =
            withRank(layer.isConvolution() ? convolve(layer, std::vector<float>(scales.size(), 1)) : operate(layer), 2);
        const Tensor scores = perChannel("Add", perChannel("Mul", sums, scales), biases);
        return stage.shift > 0 ? addNode("Floor", scores) : scores;
    }

    Tensor writeLayer(const Layer& layer)
    {
        const OutputStage& stage = layer.stage;
        if (&layer == &m_graph.layers.back())
            return writeScores(layer);
        const Thresholds& wanted = m_signs[m_tensors.size()];
        const bool passesOn =
            layer.operation == Operation::MaxPool || (layer.operation == Operation::Concatenation && wanted.empty());
        if (passesOn && stage == OutputStage::identity(layer.outChannels()) && wanted == m_signs[layer.inputs[0]])
            return operate(layer);
        if (!std::ranges::is_sorted(stage.table))
            throw Error("its table does not only rise, so thresholds cannot express it");

        // Thresholds fire upwards, so a channel with a negative scale has its sum negated.
        std::vector<float> signs;
        std::vector<float> thresholds;
        for (int c = 0; c < layer.outChannels(); ++c) {
            signs.push_back(stage.scale[c] < 0 && !layer.shortcut ? -1 : 1);
            std::ranges::copy(wanted.empty() ? thresholdsOf(layer, c, 1, 255)
                                             : thresholdsOf(layer, c, wanted[c], wanted[c]),
                              std::back_inserter(thresholds));
        }
        Tensor sums = layer.isConvolution() ? convolve(layer, signs) : operate(layer);
        if (layer.shortcut)
            sums = withShortcut(layer, sums);
        else if (!layer.isConvolution() && std::ranges::min(signs) < 0)
            sums = perChannel("Mul", sums, signs);
        return threshold(sums, thresholds, !wanted.empty());
    }

    const Graph& m_graph;
    onnx::GraphProto& m_proto;
    std::vector<Shape> m_shapes;
    std::vector<Thresholds> m_signs;
    std::vector<Tensor> m_tensors;
};

} // namespace
} // namespace qonnx

std::string toQonnx(const Model& model)
{
    validate(model.graph);
    onnx::ModelProto proto;
    proto.set_ir_version(7);
    proto.set_producer_name("weedscope");
    addOpset(*proto.add_opset_import(), "", 11);
    addOpset(*proto.add_opset_import(), qonnx::domain, 1);
    qonnx::Writer(model.graph, *proto.mutable_graph()).write();
    // How it was read and how to train it further do not hold for the new file.
    Model described{{model.graph.input, {}}, model.classes, model.calibration, model.provenance};
    std::erase_if(described.provenance, [](const auto& entry) {
        return entry.first.starts_with(assumedPrefix) || entry.first == "pixels" || entry.first == "format";
    });
    writeMetadata(described, proto);
    return proto.SerializeAsString();
}

} // namespace weedscope
