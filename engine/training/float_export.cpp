#include "engine/training/float_export.h"

#include "engine/model/onnx_metadata.h"
#include "engine/training/channel_passes.h"

#include <fmt/core.h>
#include <onnx/onnx_pb.h>

namespace weedscope::training {
namespace {

using torch::Tensor;

class GraphWriter {
public:
    GraphWriter(const Network& network, onnx::GraphProto& graph) : m_network(network), m_graph(graph)
    {
        const Architecture& architecture = network.architecture;
        declare(*graph.add_input(), m_tensors[0], {3, architecture.side, architecture.side});
        for (std::size_t layer = 0; layer < architecture.layers.size(); ++layer) {
            addOperation(architecture.layers[layer], layer);
            addFinish(architecture.layers[layer], network.units[layer]);
            m_tensors.push_back(m_latest);
        }
        add("Flatten", {m_latest});
        m_node->set_output(0, "logits");
        declare(*graph.add_output(), "logits", {architecture.layers.back().output.channels});
    }

private:
    static void declare(onnx::ValueInfoProto& value, const std::string& name, const std::vector<int>& sizes)
    {
        value.set_name(name);
        onnx::TypeProto_Tensor& type = *value.mutable_type()->mutable_tensor_type();
        type.set_elem_type(onnx::TensorProto::FLOAT);
        type.mutable_shape()->add_dim()->set_dim_param("batch");
        for (const int size : sizes)
            type.mutable_shape()->add_dim()->set_dim_value(size);
    }

    std::string constant(const Tensor& tensor)
    {
        const Tensor values = tensor.detach().contiguous();
        onnx::TensorProto& proto = *m_graph.add_initializer();
        proto.set_name(fmt::format("constant{}", m_graph.initializer_size()));
        proto.set_data_type(onnx::TensorProto::FLOAT);
        for (const std::int64_t size : values.sizes())
            proto.add_dims(size);
        proto.set_raw_data(values.data_ptr(), values.nbytes());
        return proto.name();
    }

    void add(const char* type, const std::vector<std::string>& inputs)
    {
        m_node = m_graph.add_node();
        m_node->set_op_type(type);
        for (const std::string& input : inputs)
            m_node->add_input(input);
        m_latest = fmt::format("{}{}", type, m_graph.node_size());
        m_node->set_name(m_latest);
        m_node->add_output(m_latest);
    }

    onnx::AttributeProto& attribute(const char* name, onnx::AttributeProto::AttributeType type)
    {
        onnx::AttributeProto& proto = *m_node->add_attribute();
        proto.set_name(name);
        proto.set_type(type);
        return proto;
    }

    void setWindow(const LayerPlan& plan)
    {
        for (const auto& [name, count, value] :
             {std::tuple("kernel_shape", 2, plan.window), std::tuple("strides", 2, plan.stride),
              std::tuple("pads", 4, plan.pad)})
            attribute(name, onnx::AttributeProto::INTS).mutable_ints()->Resize(count, value);
    }

    void addNorm(const Norm& norm)
    {
        add("BatchNormalization", {m_latest, constant(norm.gain.defined() ? norm.gain : torch::ones_like(norm.mean)),
                                   constant(norm.bias.defined() ? norm.bias : torch::zeros_like(norm.mean)),
                                   constant(norm.mean), constant(norm.variance)});
    }

    void addOperation(const LayerPlan& plan, std::size_t layer)
    {
        std::vector<std::string> inputs;
        inputs.reserve(plan.inputs.size() + 2);
        for (const int tensor : plan.inputs)
            inputs.push_back(m_tensors[tensor]);
        m_latest = inputs[0];
        if (plan.hasWeights()) {
            const Kernel kernel = m_network.kernel(layer);
            inputs.push_back(constant(
                kernel.weights.view({plan.output.channels, plan.window, plan.window, -1}).permute({0, 3, 1, 2})));
            if (kernel.bias.defined())
                inputs.push_back(constant(kernel.bias));
            add("Conv", inputs);
            setWindow(plan);
        } else if (plan.operation != Operation::Concatenation) {
            add(plan.operation == Operation::MaxPool ? "MaxPool" : "AveragePool", inputs);
            setWindow(plan);
            if (plan.operation == Operation::SumPool)
                attribute("count_include_pad", onnx::AttributeProto::INT).set_i(1);
            if (const Tensor ones = torch::ones({plan.output.channels}); plan.scale != 1)
                addNorm({ones * 0, ones, ones * plan.scale, {}});
        } else if (inputs.size() > 1) {
            add("Concat", inputs);
            attribute("axis", onnx::AttributeProto::INT).set_i(1);
        }
    }

    void addFinish(const LayerPlan& plan, const Unit& unit)
    {
        if (plan.hasNorm)
            addNorm(unit.norm);
        if (plan.shortcut)
            add("Add", {m_latest, m_tensors[*plan.shortcut]});
        if (plan.curve != Curve::None)
            add(std::array{"", "Relu", "LeakyRelu", "Tanh"}.at(static_cast<std::size_t>(plan.curve)), {m_latest});
        if (plan.curve == Curve::Leaky)
            attribute("alpha", onnx::AttributeProto::FLOAT).set_f(std::ldexp(1.0F, -leakShift));
        if (plan.hasSecondNorm)
            addNorm(unit.secondNorm);
    }

    const Network& m_network;
    onnx::GraphProto& m_graph;
    std::vector<std::string> m_tensors = {"image"};
    std::string m_latest;
    onnx::NodeProto* m_node = nullptr;
};

} // namespace

std::string floatOnnx(const Network& network, const Model& facts)
{
    const torch::NoGradGuard noGradients;
    onnx::ModelProto proto;
    proto.set_ir_version(7);
    proto.set_producer_name("weedscope");
    proto.add_opset_import()->set_version(13);
    proto.mutable_graph()->set_name("classifier");
    const GraphWriter writer(network, *proto.mutable_graph());
    writeMetadata(facts, proto);
    addMetadata(proto, "pixel_mean", fmt::format("[{0}, {0}, {0}]", pixelZero));
    addMetadata(proto, "pixel_deviation", fmt::format("[{0}, {0}, {0}]", pixelUnit));
    return proto.SerializeAsString();
}

} // namespace weedscope::training
