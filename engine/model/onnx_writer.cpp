#include "engine/model/model.h"
#include "engine/model/onnx_functions.h"
#include "engine/model/onnx_metadata.h"
#include "engine/model/onnx_schema.h"
#include "engine/model/onnx_values.h"
#include "engine/model/validation.h"

#include <fmt/core.h>
#include <onnx/defs/parser.h>

namespace weedscope {
namespace {

using Dimensions = std::vector<std::int64_t>;

std::string tensorName(int tensor)
{
    return fmt::format("tensor{}", tensor);
}

class LayerWriter {
public:
    LayerWriter(onnx::GraphProto& graph, const Layer& layer, int tensor)
        : m_graph(graph)
        , m_layer(layer)
        , m_output(tensorName(tensor))
    {
    }

    void write(int inChannels, bool last)
    {
        writeOperation(inChannels);
        writeRescale();
        onnx::NodeProto* end = &addNode(last ? "Flatten" : "Saturate", {m_latest});
        if (!m_layer.stage.table.empty())
            end = &addNode("LookUp", {m_latest, constant("table", m_layer.stage.table, {256})});
        end->set_output(0, last ? "scores" : m_output);
    }

private:
    onnx::NodeProto& addNode(const std::string& type, const std::vector<std::string>& inputs)
    {
        onnx::NodeProto& node = *m_graph.add_node();
        node.set_op_type(type);
        node.set_name(m_latest.empty() ? m_layer.name : m_output + "." + type);
        if (type != "Concat" && type != "Flatten")
            node.set_domain(onnx_schema::domain);
        node.mutable_input()->Add(inputs.begin(), inputs.end());
        m_latest = m_output + "." + type;
        node.add_output(m_latest);
        return node;
    }

    template <class T>
    std::string constant(const char* name, const std::vector<T>& values, const Dimensions& dimensions)
    {
        onnx::TensorProto& tensor = *m_graph.add_initializer();
        tensor.set_name(m_output + "." + name);
        tensor.set_data_type(onnx_schema::elementType<T>);
        tensor.mutable_dims()->Add(dimensions.begin(), dimensions.end());
        tensor.set_raw_data(values.data(), values.size() * sizeof(T));
        return tensor.name();
    }

    template <class T> std::string scalar(const char* name, T value)
    {
        return constant(name, std::vector<T>{value}, {});
    }

    template <class T> std::string perChannel(const char* name, const std::vector<T>& values)
    {
        return constant(name, std::vector<std::int32_t>(values.begin(), values.end()), {std::ssize(values), 1, 1});
    }

    std::string weights(int inChannels)
    {
        const bool binary = m_layer.operation == Operation::BinaryConvolution;
        const std::size_t rowBytes = binary ? (inChannels + 7) / 8 : inChannels;
        std::vector<std::uint8_t> bytes(m_layer.weights.size() / inChannels * rowBytes);
        for (std::size_t i = 0; i < m_layer.weights.size(); ++i) {
            if (!binary)
                bytes[i] = static_cast<std::uint8_t>(m_layer.weights[i] + onnx_schema::weightZero);
            else if (m_layer.weights[i] > 0)
                bytes[i / inChannels * rowBytes + i % inChannels / 8] |= 1 << (i % inChannels % 8);
        }
        return constant(
            "weights", bytes,
            {m_layer.outChannels(), m_layer.window.height, m_layer.window.width, static_cast<std::int64_t>(rowBytes)});
    }

    void writeOperation(int inChannels)
    {
        const char* type = onnx_schema::operationNodes[static_cast<int>(m_layer.operation)];
        std::vector<std::string> inputs(m_layer.inputs.size());
        std::ranges::transform(m_layer.inputs, inputs.begin(), tensorName);
        if (m_layer.operation == Operation::Concatenation) {
            setAttribute(addNode(type, inputs), "axis", 1);
            return;
        }
        const Window& window = m_layer.window;
        inputs.push_back(constant(
            "pads", Dimensions{0, 0, window.padTop, window.padLeft, 0, 0, window.padBottom, window.padRight}, {8}));
        if (m_layer.operation == Operation::BinaryConvolution)
            inputs.push_back(constant("thresholds", m_layer.thresholds, {inChannels, 1, 1}));
        else if (m_layer.operation != Operation::MaxPool)
            inputs.push_back(scalar("pad_value", m_layer.padValue));
        if (m_layer.isConvolution())
            inputs.push_back(weights(inChannels));
        onnx::NodeProto& node = addNode(type, inputs);
        setAttribute(node, "kernel_shape", {window.height, window.width});
        setAttribute(node, "strides", {window.strideY, window.strideX});
    }

    void writeRescale()
    {
        const OutputStage& stage = m_layer.stage;
        const std::string shortcut =
            m_layer.shortcut ? tensorName(*m_layer.shortcut) : scalar<std::int32_t>("no_shortcut", 0);
        addNode("Rescale", {m_latest, perChannel("scale", stage.scale), perChannel("bias", stage.bias), shortcut,
                            m_layer.shortcut ? perChannel("shortcut_scale", stage.shortcutScale) : shortcut,
                            scalar<std::int32_t>("leak_divisor", 1 << stage.leakShift),
                            perChannel("offset", stage.offset), scalar<std::int32_t>("divisor", 1 << stage.shift)});
    }

    onnx::GraphProto& m_graph;
    const Layer& m_layer;
    std::string m_output;
    std::string m_latest;
};

void writeGraph(const Graph& graph, onnx::GraphProto& proto)
{
    proto.set_name("weedscope");
    describeValue(*proto.add_input(), "image", onnx::TensorProto::UINT8, {0, graph.input.height, graph.input.width, 3});
    describeValue(*proto.add_output(), "scores", onnx::TensorProto::INT32, {0, graph.scoreCount()});
    onnx::NodeProto& transpose = *proto.add_node();
    transpose.set_op_type("Transpose");
    transpose.add_input("image");
    transpose.add_output(tensorName(0));
    setAttribute(transpose, "perm", {0, 3, 1, 2});

    const std::vector<Shape> shapes = tensorShapes(graph);
    int tensor = 0;
    for (const Layer& layer : graph.layers)
        LayerWriter(proto, layer, ++tensor).write(shapes[layer.inputs[0]].channels, &layer == &graph.layers.back());
}

} // namespace

std::string toOnnx(const Model& model)
{
    validate(model.graph);
    onnx::ModelProto proto;
    proto.set_ir_version(8);
    proto.set_producer_name("weedscope");
    addOpset(*proto.add_opset_import(), "", onnx_schema::standardOpset);
    addOpset(*proto.add_opset_import(), onnx_schema::domain, onnx_schema::formatVersion);
    writeGraph(model.graph, *proto.mutable_graph());

    for (const char* text : onnx_schema::functionTexts()) {
        onnx::FunctionProto& function = *proto.add_functions();
        if (const auto status = onnx::OnnxParser::Parse(function, text); !status.IsOK())
            throw std::logic_error(status.ErrorMessage());
        function.set_domain(onnx_schema::domain);
        addOpset(*function.add_opset_import(), "", onnx_schema::standardOpset);
    }

    writeMetadata(model, proto);
    return proto.SerializeAsString();
}

} // namespace weedscope
