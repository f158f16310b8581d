#pragma once

#include "engine/engines/engine.h"
#include "engine/model/graph.h"

#include <memory>
#include <vector>

namespace weedscope {

inline constexpr const char* defaultEngine = "cpu";

/// Loads the OpenCL drivers, which takes a moment.
std::vector<EngineListing> listEngines();

/// The spelling that the listing has, such as "gpu" for "gpu:0".
std::string usualEngineId(const std::string& id);

/// Throws Error if the engine is unknown or unavailable. The graph must be valid.
std::unique_ptr<Engine> openEngine(const std::string& id, const Graph& graph);

} // namespace weedscope
