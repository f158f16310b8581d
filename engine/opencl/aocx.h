#pragma once

#include "engine/engines/engine_options.h"
#include "engine/model/graph.h"

// The way through Intel's FPGA SDK for OpenCL, whose compiler runs beforehand and leaves an .aocx file.
namespace weedscope::opencl {

/// What that compiler is to be given for a graph: single-work-item kernels, the same for every device.
std::string sourceForAocx(const Graph& graph);

/// Throws Error if the options name an .aocx file that none of these engines would load.
void refuseUnusedAocx(const std::vector<std::string>& engineIds, const EngineOptions& options);

} // namespace weedscope::opencl
