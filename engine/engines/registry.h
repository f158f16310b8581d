#pragma once

#include "engine/engines/engine.h"
#include "engine/model/graph.h"

#include <memory>
#include <vector>

namespace weedscope {

inline constexpr const char* defaultEngine = "cpu";

/// Loads the OpenCL drivers, which takes a moment.
std::vector<EngineListing> listEngines();

/// Throws Error if the engine is unknown or unavailable. The graph must be valid.
std::unique_ptr<Engine> openEngine(const std::string& id, const Graph& graph);

} // namespace weedscope
