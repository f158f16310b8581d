#pragma once

#include "engine/engines/engine.h"
#include "engine/engines/engine_options.h"
#include "engine/model/model.h"

#include <memory>
#include <vector>

namespace weedscope {

inline constexpr const char* defaultEngine = "cpu";

/// Loads the OpenCL drivers, which takes a moment.
std::vector<EngineListing> listEngines();

/// The spelling that the listing has, such as "gpu" for "gpu:0".
std::string usualEngineId(const std::string& id);

/// Throws Error if the engine is unknown or unavailable.
std::unique_ptr<Engine> openEngine(const std::string& id, const ModelFile& model, const EngineOptions& options = {});

} // namespace weedscope
