#pragma once

#include "engine/model/model.h"
#include "engine/training/network.h"

namespace weedscope::training {

/// An ordinary float ONNX file of a network on the processor, with the metadata of `facts`.
std::string floatOnnx(const Network& network, const Model& facts);

} // namespace weedscope::training
