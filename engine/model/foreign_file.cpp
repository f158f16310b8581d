#include "engine/model/foreign_file.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/model/onnx_metadata.h"
#include "engine/model/validation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <onnx/onnx_pb.h>

#include <set>

namespace weedscope {
namespace {

constexpr int usualSide = 224;

// Old files list their weights among the inputs.
const onnx::ValueInfoProto& onlyInput(const onnx::GraphProto& graph)
{
    std::set<std::string_view> constants;
    for (const onnx::TensorProto& tensor : graph.initializer())
        constants.insert(tensor.name());
    const auto isFed = [&](const onnx::ValueInfoProto& input) { return !constants.contains(input.name()); };
    if (const auto count = std::ranges::count_if(graph.input(), isFed); count != 1)
        throw Error(fmt::format("it has {} inputs, and a classifier has one", count));
    return *std::ranges::find_if(graph.input(), isFed);
}

template <class T> std::optional<T> jsonMetadata(const onnx::ModelProto& proto, const char* key, const char* kind)
try {
    const std::optional<std::string> text = metadataOf(proto, key);
    return text ? std::optional(nlohmann::json::parse(*text).get<T>()) : std::nullopt;
} catch (const nlohmann::json::exception&) {
    throw Error(fmt::format("the metadata must give '{}' as a JSON list of {}", key, kind));
}

void readShape(const onnx::ModelProto& proto, const onnx::TypeProto::Tensor& type, PictureInput& input, Model& model)
{
    std::vector<std::int64_t> sizes;
    std::vector<std::string> shown;
    for (const auto& axis : type.shape().dim()) {
        sizes.push_back(std::max<std::int64_t>(0, axis.dim_value()));
        shown.push_back(sizes.back() > 0 ? std::to_string(sizes.back()) : "any");
    }
    const auto isColours = [](std::int64_t size) { return size == 1 || size == 3; };
    if (sizes.size() != 4 || !(isColours(sizes[1]) || isColours(sizes[3])))
        throw Error(fmt::format("its input has the shape [{}], and a picture is [batch, channels, height, width] or "
                                "[batch, height, width, channels], with 1 or 3 channels",
                                fmt::join(shown, ", ")));
    input.takesAnyBatch = sizes[0] == 0;
    input.channelsLast = !isColours(sizes[1]);
    std::array sides = {sizes[input.channelsLast ? 1 : 2], sizes[input.channelsLast ? 2 : 3]};
    if (sides[0] == 0 || sides[1] == 0) {
        const auto told = jsonMetadata<decltype(sides)>(proto, "input_size", "height and width");
        for (std::size_t axis = 0; axis < sides.size(); ++axis)
            if (sides[axis] == 0)
                sides[axis] = told ? (*told)[axis] : usualSide;
        if (!told)
            assume(model, "size", fmt::format("{} x {}, since the file takes any", sides[1], sides[0]));
    }
    if (std::ranges::min(sides) < 1 || std::ranges::max(sides) > limits::side)
        throw Error(fmt::format("its input has the shape [{}], and the limit is 1 to {} pixels a side",
                                fmt::join(shown, ", "), limits::side));
    input.shape = {static_cast<int>(sides[0]), static_cast<int>(sides[1]),
                   static_cast<int>(sizes[input.channelsLast ? 3 : 1])};
    if (input.shape.channels == 1)
        assume(model, "colour", "grey, since the input has one channel");
}

// FINN marks a tensor's type beside it, since it keeps everything in floats.
bool takesBytes(const onnx::GraphProto& graph, const onnx::ValueInfoProto& input)
{
    for (const onnx::TensorAnnotation& annotation : graph.quantization_annotation())
        for (const auto& entry : annotation.quant_parameter_tensor_names())
            if (annotation.tensor_name() == input.name() && entry.key() == "finn_datatype" && entry.value() == "UINT8")
                return true;
    return input.type().tensor_type().elem_type() == onnx::TensorProto::UINT8;
}

std::optional<Normalisation> normalisationIn(const onnx::ModelProto& proto, const onnx::ValueInfoProto& input)
{
    const auto mean = jsonMetadata<std::array<float, 3>>(proto, "pixel_mean", "three numbers");
    const auto deviation = jsonMetadata<std::array<float, 3>>(proto, "pixel_deviation", "three numbers");
    if (!mean || !deviation)
        return takesBytes(proto.graph(), input) ? std::optional(rawPixels) : std::nullopt;
    if (std::ranges::min(*deviation) <= 0)
        throw Error("the metadata's 'pixel_deviation' must be above 0");
    return Normalisation{*mean, *deviation};
}

// Ultralytics writes a Python dictionary: {0: 'ryegrass', 1: "Paterson's curse"}.
std::vector<std::string> quotedNames(std::string_view text)
{
    std::vector<std::string> names;
    for (std::size_t open = text.find_first_of("'\""); open != std::string_view::npos;) {
        const std::size_t close = text.find(text[open], open + 1);
        if (close == std::string_view::npos)
            return {};
        names.push_back(validUtf8(text.substr(open + 1, close - open - 1)));
        open = text.find_first_of("'\"", close + 1);
    }
    return names;
}

} // namespace

void assume(Model& model, const char* subject, std::string text)
{
    model.provenance[std::string(assumedPrefix) + subject] = std::move(text);
}

std::vector<int> PictureInput::dimensions() const
{
    return channelsLast ? std::vector{1, shape.height, shape.width, shape.channels}
                        : std::vector{1, shape.channels, shape.height, shape.width};
}

PictureInput readPictureInput(const onnx::ModelProto& proto, const std::string& stated, Model& model)
{
    const onnx::ValueInfoProto& value = onlyInput(proto.graph());
    PictureInput input;
    input.name = value.name();
    readShape(proto, value.type().tensor_type(), input, model);
    input.normalisation = stated.empty() ? normalisationIn(proto, value) : Normalisation::parse(stated);
    if (input.normalisation)
        model.provenance["pixels"] =
            input.normalisation->formula() + (stated.empty() ? ", as the file says" : ", as stated");
    return input;
}

void readForeignMetadata(const onnx::ModelProto& proto, Model& model)
{
    const int count = model.graph.scoreCount();
    if (count < 2)
        throw Error("its output has the shape [batch, 1], and a classifier gives a score for each of its classes");
    model.classes = quotedNames(metadataOf(proto, "names").value_or(""));
    if (std::ssize(model.classes) != count && !metadataOf(proto, "classes")) {
        model.classes.clear();
        for (int number = 0; number < count; ++number)
            model.classes.push_back(std::to_string(number));
        assume(model, "classes", fmt::format("numbered 0 to {}, since the file has no names", count - 1));
    }
    readMetadata(proto, model);
    // A project knows a species by its name, and ImageNet has two cranes.
    std::set<std::string> taken = {""};
    for (int number = 0; number < count; ++number)
        while (!taken.insert(nameKey(model.classes[number])).second)
            model.classes[number] = trimmed(fmt::format("{} {}", model.classes[number], number));
}

std::string nameOf(const onnx::NodeProto& node)
{
    return node.name().empty() && node.output_size() > 0 ? node.output(0) : node.name();
}

} // namespace weedscope
