#include "engine/model/onnx_metadata.h"

#include "engine/core/error.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <onnx/onnx_pb.h>

namespace weedscope {
namespace {

constexpr const char* resizeRule = "stretch-area";
constexpr std::string_view provenancePrefix = "provenance.";

} // namespace

std::optional<std::string> metadataOf(const onnx::ModelProto& proto, std::string_view key)
{
    for (const auto& entry : proto.metadata_props())
        if (entry.key() == key)
            return entry.value();
    return std::nullopt;
}

void addMetadata(onnx::ModelProto& proto, const std::string& key, const std::string& value)
{
    onnx::StringStringEntryProto& entry = *proto.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
}

void writeMetadata(const Model& model, onnx::ModelProto& proto)
{
    addMetadata(proto, "classes",
                nlohmann::json(model.classes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    addMetadata(proto, "input_size", fmt::format("[{}, {}]", model.graph.input.height, model.graph.input.width));
    addMetadata(proto, "resize", resizeRule);
    addMetadata(proto, "score_scale", fmt::format("{}", model.calibration.scoreScale));
    if (model.calibration.strangerScore)
        addMetadata(proto, "stranger_score", fmt::format("{}", *model.calibration.strangerScore));
    if (!model.training.empty())
        addMetadata(proto, "training", model.training);
    for (const auto& [key, value] : model.provenance)
        addMetadata(proto, std::string(provenancePrefix) + key, value);
}

void readMetadata(const onnx::ModelProto& proto, Model& model)
{
    for (const auto& entry : proto.metadata_props())
        if (entry.key().starts_with(provenancePrefix))
            model.provenance[entry.key().substr(provenancePrefix.size())] = entry.value();
    model.training = metadataOf(proto, "training").value_or("");
    if (const std::string rule = metadataOf(proto, "resize").value_or(resizeRule); rule != resizeRule)
        throw Error(fmt::format("the resize rule '{}' is not supported", rule));
    try {
        if (const auto classes = metadataOf(proto, "classes"))
            nlohmann::json::parse(*classes).get_to(model.classes);
        if (const auto scale = metadataOf(proto, "score_scale"))
            nlohmann::json::parse(*scale).get_to(model.calibration.scoreScale);
        if (const auto stranger = metadataOf(proto, "stranger_score"))
            model.calibration.strangerScore = nlohmann::json::parse(*stranger).get<double>();
    } catch (const nlohmann::json::exception&) {
        throw Error("the metadata must give 'classes' as a JSON list of names and 'score_scale' and any "
                    "'stranger_score' as a number");
    }
    if (model.calibration.scoreScale <= 0 || model.calibration.scoreScale > 1e6)
        throw Error("the score scale must be above 0 and at most a million");
    if (std::ssize(model.classes) != model.graph.scoreCount())
        throw Error(fmt::format("layer '{}': it gives {} scores for {} class names", model.graph.layers.back().name,
                                model.graph.scoreCount(), model.classes.size()));
}

} // namespace weedscope
