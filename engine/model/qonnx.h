#pragma once

#include "engine/model/model.h"

namespace onnx {
class ModelProto;
}

// The files of Brevitas and FINN. docs/other-networks.md says what is converted, and how.
namespace weedscope {

bool isQonnx(const onnx::ModelProto& proto);

/// `normalisation` is as the user stated it, or empty. Throws an Error that names the operator or the shape at fault.
Model readQonnxModel(const onnx::ModelProto& proto, const std::string& normalisation);

/// The bytes of a QONNX file. Throws an Error that names a layer that QONNX cannot express exactly.
std::string toQonnx(const Model& model);

} // namespace weedscope
