#pragma once

#include "engine/model/model.h"

namespace onnx {
class ModelProto;
}

// The metadata that integer and float files share. docs/model-format.md lists its keys.
namespace weedscope {

/// The value of a key, if the file has it.
std::optional<std::string> metadataOf(const onnx::ModelProto& proto, std::string_view key);

void addMetadata(onnx::ModelProto& proto, const std::string& key, const std::string& value);

/// The classes, input size, resize rule, calibration, provenance and training. Of the graph it reads only the input.
void writeMetadata(const Model& model, onnx::ModelProto& proto);

/// Into a model that has its graph. What the file does not say stays as it is in the model. Throws Error.
void readMetadata(const onnx::ModelProto& proto, Model& model);

} // namespace weedscope
