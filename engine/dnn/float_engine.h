#pragma once

#include "engine/engines/engine.h"
#include "engine/model/model.h"

namespace weedscope {

/// Runs a float network through OpenCV DNN: on the OpenCL device of this number, or else on the processor. Unlike every
/// other engine, it is not bit-exact, and has no trace. Throws Error.
std::unique_ptr<Engine> makeFloatEngine(const ModelFile& file, std::optional<std::size_t> openClDevice);

} // namespace weedscope
