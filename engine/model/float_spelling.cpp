#include "engine/model/float_spelling.h"

#include "engine/core/error.h"
#include "engine/model/foreign_file.h"
#include "engine/model/onnx_values.h"

#include <fmt/core.h>

#include <set>

namespace weedscope {
namespace {

using Constants = std::map<std::string, const onnx::TensorProto*>;

bool isSupported(const onnx::NodeProto& node)
{
    // clang-format off
    static const std::set<std::string> types = {
        "Abs", "Add", "AveragePool", "BatchNormalization", "Cast", "Clip", "Concat", "Constant", "ConstantOfShape",
        "Conv", "Div", "Dropout", "Elu", "Erf", "Exp", "Expand", "Flatten", "Gather", "Gemm", "GlobalAveragePool",
        "GlobalMaxPool", "HardSigmoid", "HardSwish", "Identity", "InstanceNormalization", "LRN", "LeakyRelu", "Log",
        "LogSoftmax", "MatMul", "Max", "MaxPool", "Min", "Mul", "Neg", "PRelu", "Pad", "Pow", "Reciprocal", "ReduceMax",
        "ReduceMean", "ReduceSum", "Relu", "Reshape", "Resize", "Selu", "Shape", "Sigmoid", "Slice", "Softmax",
        "Softplus", "Split", "Sqrt", "Squeeze", "Sub", "Sum", "Tanh", "Transpose", "Unsqueeze"};
    // clang-format on
    return (node.domain().empty() || node.domain() == "ai.onnx") && types.contains(node.op_type());
}

// Since opsets 11, 13 and 18, these are inputs.
void moveToAttributes(onnx::NodeProto& node, const Constants& constants)
{
    const std::string& type = node.op_type();
    const bool hasAxes = type.starts_with("Reduce") || type == "Squeeze" || type == "Unsqueeze";
    if (!hasAxes && type != "Clip")
        return;
    for (int i = 1; i < node.input_size(); ++i)
        if (!node.input(i).empty() && !constants.contains(node.input(i)))
            return;
    for (int i = 1; i < node.input_size(); ++i) {
        if (node.input(i).empty())
            continue;
        const std::vector<float> values = arrayOf(*constants.at(node.input(i))).values;
        if (hasAxes)
            setAttribute(node, "axes", wholeNumbers(values));
        else if (!values.empty())
            setAttribute(node, i == 1 ? "min" : "max", values[0]);
    }
    node.mutable_input()->DeleteSubrange(1, node.input_size() - 1);
}

void addKernelShape(onnx::NodeProto& node, const Constants& constants)
{
    if (node.op_type() != "Conv" || node.input_size() < 2 || findAttribute(node, "kernel_shape") != nullptr)
        return;
    if (const auto weights = constants.find(node.input(1));
        weights != constants.end() && weights->second->dims_size() == 4)
        setAttribute(node, "kernel_shape", {weights->second->dims(2), weights->second->dims(3)});
}

// OpenCV ignores count_include_pad, and goes by the name of the file's producer.
void padSeparately(onnx::NodeProto& pool, onnx::GraphProto& graph)
{
    const onnx::AttributeProto* counts = findAttribute(pool, "count_include_pad");
    const auto pads = std::ranges::find(*pool.mutable_attribute(), "pads", &onnx::AttributeProto::name);
    if (counts == nullptr || counts->i() == 0 || pads == pool.mutable_attribute()->end() || pads->ints_size() != 4 ||
        std::ranges::max(pads->ints()) == 0)
        return;
    onnx::NodeProto& pad = *graph.add_node();
    pad.set_op_type("Pad");
    pad.add_input(pool.input(0));
    pad.add_output(pool.output(0) + ".padded");
    setAttribute(pad, "pads", {0, 0, pads->ints(0), pads->ints(1), 0, 0, pads->ints(2), pads->ints(3)});
    pool.set_input(0, pad.output(0));
    pool.mutable_attribute()->erase(pads);
}

// OpenCV ignores these too.
bool scalesOrTransposes(const onnx::NodeProto& gemm)
{
    return std::ranges::any_of(gemm.attribute(), [](const onnx::AttributeProto& each) {
        return each.name() == "transA" ? each.i() != 0 : each.type() == onnx::AttributeProto::FLOAT && each.f() != 1;
    });
}

} // namespace

void checkFloatGraph(const onnx::GraphProto& graph)
{
    std::set<std::string_view> known = {""};
    for (const onnx::ValueInfoProto& input : graph.input())
        known.insert(input.name());
    for (const onnx::NodeProto& node : graph.node())
        if (!isSupported(node))
            throw Error(fmt::format("node '{}': the operator {} is not supported", nameOf(node), node.op_type()));
    for (const onnx::TensorProto& tensor : graph.initializer()) {
        checkSize(tensor);
        known.insert(tensor.name());
    }
    for (const onnx::NodeProto& node : graph.node()) {
        if (node.output().empty() || (node.input().empty() && node.op_type() != "Constant"))
            throw Error(fmt::format("node '{}': {} has no input or no output", nameOf(node), node.op_type()));
        if (node.op_type() == "Gemm" && scalesOrTransposes(node))
            throw Error(fmt::format("node '{}': Gemm with alpha, beta or transA is not supported", nameOf(node)));
        if (const onnx::AttributeProto* rule = findAttribute(node, "auto_pad"); rule && rule->s() == "SAME_LOWER")
            throw Error(
                fmt::format("node '{}': {} with SAME_LOWER padding is not supported", nameOf(node), node.op_type()));
        for (const std::string& input : node.input())
            if (!known.contains(input))
                throw Error(fmt::format("node '{}': nothing before it makes its input '{}'", nameOf(node), input));
        known.insert(node.output().begin(), node.output().end());
    }
}

void respellForOpenCv(onnx::ModelProto& proto)
{
    proto.clear_producer_name();
    onnx::GraphProto& graph = *proto.mutable_graph();
    Constants constants;
    for (const onnx::TensorProto& tensor : graph.initializer())
        constants[tensor.name()] = &tensor;
    google::protobuf::RepeatedPtrField<onnx::NodeProto> nodes;
    nodes.Swap(graph.mutable_node());
    for (onnx::NodeProto& node : nodes) {
        // PyTorch shares equal weights through Identity nodes.
        if (node.op_type() == "Identity" && constants.contains(node.input(0))) {
            onnx::TensorProto& copy = *graph.add_initializer() = *constants[node.input(0)];
            copy.set_name(node.output(0));
            constants[copy.name()] = &copy;
            continue;
        }
        if (const onnx::AttributeProto* value = findAttribute(node, "value"); value && node.op_type() == "Constant")
            constants[node.output(0)] = &value->t();
        moveToAttributes(node, constants);
        addKernelShape(node, constants);
        padSeparately(node, graph);
        *graph.add_node() = node;
    }
}

} // namespace weedscope
