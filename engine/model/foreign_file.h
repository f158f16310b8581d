#pragma once

#include "engine/model/model.h"
#include "engine/model/normalisation.h"

namespace onnx {
class ModelProto;
class NodeProto;
} // namespace onnx

// What float classifiers and QONNX files have in common. docs/other-networks.md describes both.
namespace weedscope {

/// Starts the keys of a model's provenance that say what was assumed, since its file is silent.
inline constexpr std::string_view assumedPrefix = "assumed ";
void assume(Model& model, const char* subject, std::string text);

/// How a network from elsewhere takes its picture.
struct PictureInput {
    std::string name;
    /// With 1 or 3 channels.
    Shape shape;
    bool channelsLast = false;
    bool takesAnyBatch = false;
    /// As the user or else the file says.
    std::optional<Normalisation> normalisation;

    /// Of a batch of one.
    [[nodiscard]] std::vector<int> dimensions() const;
};

/// Notes in the model's provenance what it assumes. `stated` is the user's normalisation, or empty. Throws Error.
PictureInput readPictureInput(const onnx::ModelProto& proto, const std::string& stated, Model& model);

/// Reads the metadata into a model that has its graph, and numbers the classes if they have no names.
void readForeignMetadata(const onnx::ModelProto& proto, Model& model);

/// Its name, or else that of its output.
std::string nameOf(const onnx::NodeProto& node);

} // namespace weedscope
