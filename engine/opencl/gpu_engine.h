#pragma once

#include "engine/engines/engine.h"
#include "engine/opencl/tuning.h"

#include <filesystem>
#include <memory>

namespace weedscope {

/// weedscope/opencl in $XDG_CACHE_HOME or ~/.cache; empty if neither is known.
std::filesystem::path gpuCacheFolder();

struct GpuOptions {
    /// The N of `gpu:N`.
    std::size_t device = 0;
    /// Where compiled programs are kept; empty for nowhere.
    std::filesystem::path cacheFolder = gpuCacheFolder();
    /// These two follow the device's type unless they are given.
    std::optional<opencl::Tuning> tuning = {};
    std::optional<std::size_t> chunkPictures = {};
    /// A binary to load instead of compiling, made from opencl::sourceForAocx(). The tuning is then that of tasks.
    std::filesystem::path aocxFile = {};
};

inline bool isGpuEngineId(const std::string& id)
{
    return id == "gpu" || id.starts_with("gpu:");
}

/// Every OpenCL device, as `gpu`, `gpu:1` and so on. Without one, `gpu` is listed with the reason.
std::vector<EngineListing> listGpuEngines();

/// Throws Error if the device is missing, or cannot take the graph.
std::unique_ptr<Engine> makeGpuEngine(const Graph& graph, const GpuOptions& options = {});

} // namespace weedscope
