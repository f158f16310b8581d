#include "engine/model/float_network.h"

#include "engine/core/error.h"
#include "engine/model/float_spelling.h"
#include "engine/model/onnx_values.h"
#include "engine/model/validation.h"

#include <fmt/format.h>
#include <onnx/shape_inference/implementation.h>

#include <numeric>
#include <ranges>
#include <set>

namespace weedscope {
namespace {

using Sizes = std::vector<std::int64_t>;
using Shapes = std::map<std::string, Sizes>;

std::int64_t productOf(const Sizes& sizes)
{
    const double product = std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies());
    return static_cast<std::int64_t>(std::clamp(product, 0.0, static_cast<double>(limits::operations)));
}

// A size that is not known is 0.
Sizes sizesOf(const onnx::ValueInfoProto& value)
{
    Sizes sizes;
    for (const auto& axis : value.type().tensor_type().shape().dim())
        sizes.push_back(std::max<std::int64_t>(0, axis.dim_value()));
    return sizes;
}

void setShape(onnx::ValueInfoProto& value, const Sizes& sizes)
{
    value.clear_type();
    describeValue(value, std::string(value.name()), onnx::TensorProto::FLOAT, sizes);
}

Shapes inferShapes(onnx::ModelProto& proto)
{
    onnx::GraphProto& graph = *proto.mutable_graph();
    const Sizes declared = sizesOf(graph.output(0));
    graph.clear_value_info();
    graph.mutable_output(0)->mutable_type()->mutable_tensor_type()->clear_shape();
    try {
        onnx::shape_inference::InferShapes(proto, onnx::OpSchemaRegistry::Instance(), {false, 0, true});
    } catch (const std::runtime_error& error) {
        throw Error(fmt::format("its shapes do not agree: {}", error.what()));
    }
    Shapes shapes;
    for (const onnx::TensorProto& tensor : graph.initializer())
        shapes[tensor.name()] = {tensor.dims().begin(), tensor.dims().end()};
    for (const onnx::ValueInfoProto& value : graph.value_info())
        shapes[value.name()] = sizesOf(value);
    const Sizes inferred = sizesOf(graph.output(0));
    const bool isKnown = !inferred.empty() && productOf({inferred.begin() + 1, inferred.end()}) > 0;
    shapes[graph.output(0).name()] = isKnown ? inferred : declared;
    graph.clear_value_info();
    return shapes;
}

int scoreCountOf(const Sizes& output)
{
    const Sizes each(output.begin() + (output.size() > 1 ? 1 : 0), output.end());
    if (each.empty() || productOf(each) != std::ranges::max(each) || productOf(each) < 1 ||
        productOf(each) > limits::channels)
        throw Error(fmt::format("its output has the shape [{}], and a classifier's is [batch, classes], with up to {} "
                                "classes",
                                fmt::join(output, ", "), limits::channels));
    return static_cast<int>(productOf(each));
}

std::vector<FloatNetwork::WeightedLayer> weightedLayers(const onnx::GraphProto& graph, Shapes& shapes)
{
    std::vector<FloatNetwork::WeightedLayer> layers;
    for (const onnx::NodeProto& node : graph.node()) {
        const bool convolves = node.op_type() == "Conv";
        if (!convolves && node.op_type() != "Gemm" && node.op_type() != "MatMul")
            continue;
        const Sizes& made = shapes[node.output(0)];
        if (node.input_size() < 2 || made.size() < 2 || shapes[node.input(1)].empty())
            continue;
        const Sizes output(made.begin() + 1, made.end());
        const Sizes places(output.begin() + (convolves ? 1 : 0), output.end() - (convolves ? 0 : 1));
        const std::int64_t weights = productOf(shapes[node.input(1)]);
        layers.push_back({nameOf(node), convolves ? "float convolution" : "float dense", output, weights,
                          productOf({weights, productOf(places)})});
    }
    return layers;
}

bool endsInSoftmax(const onnx::GraphProto& graph)
{
    const std::set<std::string> passing = {"Identity", "Flatten", "Reshape", "Squeeze", "Cast", "Dropout"};
    std::string tensor = graph.output(0).name();
    for (const onnx::NodeProto& node : graph.node() | std::views::reverse) {
        if (node.output(0) != tensor)
            continue;
        if (!passing.contains(node.op_type()))
            return node.op_type() == "Softmax";
        tensor = node.input(0);
    }
    return false;
}

// OpenCV works out the sizes that these nodes take when it loads the file, and so for one picture.
bool fixesBatch(const onnx::NodeProto& node)
{
    static const std::set<std::string> types = {"Reshape", "Shape",  "Squeeze", "Unsqueeze",
                                                "Expand",  "Resize", "Slice"};
    return types.contains(node.op_type());
}

} // namespace

std::int64_t FloatNetwork::multiplyAdds() const
{
    std::int64_t total = 0;
    for (const WeightedLayer& layer : layers)
        total += layer.multiplyAdds;
    return total;
}

Model readFloatModel(onnx::ModelProto& proto, const std::string& normalisation)
{
    onnx::GraphProto& graph = *proto.mutable_graph();
    checkFloatGraph(graph);
    Model model;
    FloatNetwork network;
    network.input = readPictureInput(proto, normalisation, model);
    if (graph.output_size() != 1)
        throw Error(fmt::format("it has {} outputs, and a classifier has one", graph.output_size()));
    network.input.takesAnyBatch &= std::ranges::none_of(graph.node(), fixesBatch);
    network.endsInSoftmax = endsInSoftmax(graph);
    const std::vector<int> dimensions = network.input.dimensions();
    setShape(*std::ranges::find(*graph.mutable_input(), network.input.name, &onnx::ValueInfoProto::name),
             {dimensions.begin(), dimensions.end()});
    Shapes shapes = inferShapes(proto);
    network.layers = weightedLayers(graph, shapes);
    if (network.multiplyAdds() >= limits::operations)
        throw Error(fmt::format("its work is over the limit of {} operations", limits::operations));

    const Shape picture = network.input.shape;
    Layer whole;
    whole.name = "float network";
    whole.inputs = {0};
    whole.window = {.height = picture.height, .width = picture.width};
    whole.stage = OutputStage::identity(scoreCountOf(shapes[graph.output(0).name()]));
    model.graph = {{picture.height, picture.width, 3}, {std::move(whole)}};
    model.calibration.scoreScale = 1.0 / scoresPerLogit;
    readForeignMetadata(proto, model);
    model.provenance["format"] = "float ONNX, run by OpenCV DNN; not bit-exact";
    if (!network.input.normalisation)
        model.provenance["pixels"] = "not known: the file does not say, so its normalisation must be stated";

    proto.clear_metadata_props();
    setShape(*graph.mutable_output(0), {1, model.graph.scoreCount()});
    respellForOpenCv(proto);
    network.onnx = proto.SerializeAsString();
    model.floatNetwork = std::make_shared<const FloatNetwork>(std::move(network));
    return model;
}

void requireIntegerModel(const ModelFile& file, const std::string& purpose)
{
    if (file.model.floatNetwork)
        throw FileError(file.path,
                        "this is a float network, which is not bit-exact; only integer models can be " + purpose);
}

} // namespace weedscope
