#pragma once

#include "engine/model/model.h"

#include <onnx/onnx_pb.h>

// The two halves of fromOnnx. Both throw Error.
namespace weedscope {

onnx::ModelProto parseOnnx(std::string_view bytes);
Model readOwnModel(const onnx::ModelProto& proto);

} // namespace weedscope
