#include "engine/model/onnx_reader.h"

#include "engine/core/error.h"
#include "engine/model/foreign_file.h"
#include "engine/model/onnx_metadata.h"
#include "engine/model/onnx_schema.h"
#include "engine/model/onnx_values.h"
#include "engine/model/validation.h"

#include <fmt/core.h>

#include <cstring>
#include <set>

namespace weedscope {
namespace {

// Out-of-range values stay out of range, for validate() to refuse.
int toInt(std::int64_t value)
{
    return static_cast<int>(std::clamp<std::int64_t>(value, -1, 1 << 30));
}

const onnx::AttributeProto& attribute(const onnx::NodeProto& node, const std::string& name)
{
    const onnx::AttributeProto* found = findAttribute(node, name);
    if (found == nullptr)
        throw Error(fmt::format("the attribute {} is missing", name));
    return *found;
}

std::pair<int, int> pairAttribute(const onnx::NodeProto& node, const std::string& name)
{
    const auto& values = attribute(node, name).ints();
    if (values.size() != 2)
        throw Error(fmt::format("{} needs two values", name));
    return {toInt(values[0]), toInt(values[1])};
}

class GraphReader {
public:
    explicit GraphReader(const onnx::GraphProto& proto) : m_proto(proto)
    {
        for (const onnx::TensorProto& tensor : proto.initializer())
            m_constants[tensor.name()] = &tensor;
    }

    Graph read()
    {
        refuseForeignNodes();
        Graph graph{.input = readInput(), .layers = {}};
        while (m_next < m_proto.node_size()) {
            Layer layer;
            layer.name = nameOf(m_proto.node(m_next));
            try {
                readOperation(layer);
                readStage(layer);
            } catch (const Error& error) {
                throw Error(fmt::format("layer '{}': {}", layer.name, error.what()));
            }
            m_tensors[m_latest] = graph.add(std::move(layer));
        }
        if (m_proto.output_size() != 1 || m_proto.output(0).name() != m_latest)
            throw Error("the model's only output must be the scores of its last layer");
        validate(graph);
        return graph;
    }

private:
    void refuseForeignNodes() const
    {
        std::set<std::string> ours = {"Rescale", "Saturate", "LookUp"};
        ours.insert(onnx_schema::operationNodes.begin(), onnx_schema::operationNodes.end());
        const std::set<std::string> standard = {"Transpose", "Concat", "Flatten"};
        for (const onnx::NodeProto& node : m_proto.node())
            if (!(node.domain() == onnx_schema::domain ? ours : standard).contains(node.op_type()))
                throw Error(fmt::format("layer '{}': the operator {} is not supported", nameOf(node), node.op_type()));
    }

    [[nodiscard]] bool nextIs(const char* type) const
    {
        return m_next < m_proto.node_size() && m_proto.node(m_next).op_type() == type;
    }

    const onnx::NodeProto& take(const char* type, int inputs)
    {
        if (!nextIs(type))
            throw Error(fmt::format("its {} node is missing", type));
        const onnx::NodeProto& node = m_proto.node(m_next++);
        if (node.input_size() != inputs || node.output_size() != 1)
            throw Error(fmt::format("{} needs {} inputs and one output", type, inputs));
        m_latest = node.output(0);
        return node;
    }

    // The next node, which must carry on from the one before.
    const onnx::NodeProto& follow(const char* type, int inputs)
    {
        const std::string previous = m_latest;
        const onnx::NodeProto& node = take(type, inputs);
        if (node.input(0) != previous)
            throw Error(fmt::format("{} does not read '{}'", type, previous));
        return node;
    }

    [[nodiscard]] int tensor(const std::string& name) const
    {
        const auto found = m_tensors.find(name);
        if (found == m_tensors.end())
            throw Error(fmt::format("no earlier layer makes its input '{}'", name));
        return found->second;
    }

    template <class T>
    [[nodiscard]] std::vector<T> constant(const std::string& name, std::optional<std::size_t> count = {}) const
    {
        const auto found = m_constants.find(name);
        if (found == m_constants.end())
            throw Error(fmt::format("the tensor '{}' is missing", name));
        const onnx::TensorProto& proto = *found->second;
        if (proto.data_type() != onnx_schema::elementType<T>)
            throw Error(fmt::format("the tensor '{}' has the wrong element type", name));
        double bytes = sizeof(T);
        for (const std::int64_t size : proto.dims())
            bytes *= static_cast<double>(size);
        const std::string& raw = proto.raw_data();
        if (count && raw.size() != *count * sizeof(T))
            bytes = static_cast<double>(*count * sizeof(T));
        if (bytes != static_cast<double>(raw.size()) || raw.empty())
            throw Error(fmt::format("the tensor '{}' needs {} bytes, found {}", name, bytes, raw.size()));
        std::vector<T> values(raw.size() / sizeof(T));
        std::memcpy(values.data(), raw.data(), raw.size());
        return values;
    }

    [[nodiscard]] std::vector<std::int16_t> scales(const std::string& name) const
    {
        std::vector<std::int16_t> values;
        for (const std::int32_t value : constant<std::int32_t>(name)) {
            if (!std::in_range<std::int16_t>(value))
                throw Error(fmt::format("the scale {} does not fit 16 bits", value));
            values.push_back(static_cast<std::int16_t>(value));
        }
        return values;
    }

    [[nodiscard]] int shift(const std::string& divisorName) const
    {
        const auto divisor = static_cast<std::uint32_t>(constant<std::int32_t>(divisorName, 1)[0]);
        if (!std::has_single_bit(divisor))
            throw Error(fmt::format("the divisor {} is not a power of two", divisor));
        return std::countr_zero(divisor);
    }

    Shape readInput()
    {
        const char* const expected = "the model's input must be one uint8 tensor [batch, height, width, 3]";
        if (m_proto.input_size() != 1 || !nextIs("Transpose"))
            throw Error(expected);
        const auto& type = m_proto.input(0).type().tensor_type();
        m_latest = m_proto.input(0).name();
        const auto& order = attribute(follow("Transpose", 1), "perm").ints();
        if (type.elem_type() != onnx::TensorProto::UINT8 || type.shape().dim_size() != 4 ||
            !std::ranges::equal(order, std::array{0, 3, 1, 2}))
            throw Error(expected);
        m_tensors[m_latest] = 0;
        const auto size = [&](int axis) { return toInt(type.shape().dim(axis).dim_value()); };
        return {size(1), size(2), size(3)};
    }

    void readWeights(Layer& layer, const std::string& name) const
    {
        const std::vector<std::uint8_t> bytes = constant<std::uint8_t>(name);
        if (layer.operation == Operation::Int8Convolution) {
            layer.weights.resize(bytes.size());
            std::ranges::transform(bytes, layer.weights.begin(),
                                   [](int byte) { return static_cast<std::int8_t>(byte - onnx_schema::weightZero); });
            return;
        }
        const std::size_t channels = layer.thresholds.size();
        const std::size_t rowBytes = (channels + 7) / 8;
        if (bytes.size() % rowBytes != 0)
            throw Error(fmt::format("its weights do not suit its {} thresholds", channels));
        layer.weights.resize(bytes.size() / rowBytes * channels);
        auto weight = layer.weights.begin();
        for (std::size_t row = 0; row < bytes.size(); row += rowBytes)
            for (std::size_t c = 0; c < channels; ++c)
                *weight++ = static_cast<std::int8_t>(((bytes[row + c / 8] >> (c % 8)) & 1) * 2 - 1);
    }

    void readOperation(Layer& layer)
    {
        const auto* const type =
            std::ranges::find_if(onnx_schema::operationNodes, [this](const char* name) { return nextIs(name); });
        if (type == onnx_schema::operationNodes.end())
            throw Error(fmt::format("{} cannot start a layer", m_proto.node(m_next).op_type()));
        layer.operation = static_cast<Operation>(type - onnx_schema::operationNodes.begin());
        if (layer.operation == Operation::Concatenation) {
            const onnx::NodeProto& node = take(*type, m_proto.node(m_next).input_size());
            if (attribute(node, "axis").i() != 1)
                throw Error("only channels can be concatenated");
            for (const std::string& input : node.input())
                layer.inputs.push_back(tensor(input));
            return;
        }
        const bool peak = layer.operation == Operation::MaxPool;
        const onnx::NodeProto& node = take(*type, 2 + (peak ? 0 : 1) + (layer.isConvolution() ? 1 : 0));
        layer.inputs = {tensor(node.input(0))};
        const auto [height, width] = pairAttribute(node, "kernel_shape");
        const auto [strideY, strideX] = pairAttribute(node, "strides");
        const auto pads = constant<std::int64_t>(node.input(1), 8);
        if ((pads[0] | pads[1] | pads[4] | pads[5]) != 0)
            throw Error("only rows and columns can be padded");
        layer.window = {height,         width,          strideY,        strideX,
                        toInt(pads[2]), toInt(pads[3]), toInt(pads[6]), toInt(pads[7])};
        if (layer.operation == Operation::BinaryConvolution)
            layer.thresholds = constant<std::uint8_t>(node.input(2));
        else if (!peak)
            layer.padValue = constant<std::uint8_t>(node.input(2), 1)[0];
        if (layer.isConvolution())
            readWeights(layer, node.input(3));
    }

    void readStage(Layer& layer)
    {
        OutputStage& stage = layer.stage;
        const onnx::NodeProto& node = follow("Rescale", 8);
        stage.scale = scales(node.input(1));
        stage.bias = constant<std::int32_t>(node.input(2));
        if (!m_constants.contains(node.input(3))) {
            layer.shortcut = tensor(node.input(3));
            stage.shortcutScale = scales(node.input(4));
        } else if (constant<std::int32_t>(node.input(3), 1)[0] != 0) {
            throw Error("a constant shortcut must be zero");
        }
        stage.leakShift = shift(node.input(5));
        stage.offset = constant<std::int32_t>(node.input(6));
        stage.shift = shift(node.input(7));

        if (m_next == m_proto.node_size() - 1) {
            follow("Flatten", 1);
            return;
        }
        follow("Saturate", 1);
        if (nextIs("LookUp"))
            stage.table = constant<std::uint8_t>(follow("LookUp", 2).input(1), 256);
    }

    const onnx::GraphProto& m_proto;
    std::map<std::string, const onnx::TensorProto*> m_constants;
    std::map<std::string, int> m_tensors;
    std::string m_latest;
    int m_next = 0;
};

} // namespace

onnx::ModelProto parseOnnx(std::string_view bytes)
{
    onnx::ModelProto proto;
    if (!proto.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || proto.graph().node().empty())
        throw Error("this is not an ONNX model, or it is cut short");
    return proto;
}

Model readOwnModel(const onnx::ModelProto& proto)
{
    for (const auto& opset : proto.opset_import())
        if (opset.domain() == onnx_schema::domain && opset.version() > onnx_schema::formatVersion)
            throw Error(fmt::format("the model is in format {}, which needs a newer weedscope", opset.version()));
    Model model;
    model.graph = GraphReader(proto.graph()).read();
    for (const char* key : {"classes", "resize", "score_scale"})
        if (!metadataOf(proto, key))
            throw Error(fmt::format("the metadata must give '{}'", key));
    readMetadata(proto, model);
    return model;
}

Model fromOnnx(std::string_view bytes)
{
    return readOwnModel(parseOnnx(bytes));
}

} // namespace weedscope
