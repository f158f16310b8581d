#include "engine/opencl/aocx.h"

#include "engine/core/error.h"
#include "engine/opencl/gpu_engine.h"
#include "engine/opencl/source.h"

#include <algorithm>

namespace weedscope::opencl {

std::string sourceForAocx(const Graph& graph)
{
    return sourceOf(makePlan(graph, taskTuning)).text;
}

void refuseUnusedAocx(const std::vector<std::string>& engineIds, const EngineOptions& options)
{
    if (!options.aocxFile.empty() && std::ranges::none_of(engineIds, isGpuEngineId))
        throw Error(
            "--aocx is only for an OpenCL device; add --engine gpu, or the gpu:N that 'weedscope devices' lists");
}

} // namespace weedscope::opencl
