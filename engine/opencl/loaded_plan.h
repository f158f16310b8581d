#pragma once

#include "engine/opencl/api.h"
#include "engine/opencl/plan.h"

#include <filesystem>

namespace weedscope::opencl {

/// A plan on a device: its program and its constants, which every slot shares.
struct LoadedPlan {
    struct LoadedStep {
        std::string kernelName;
        cl::Buffer weights;
        cl::Buffer stage;
    };

    cl::Device device;
    cl::Context context;
    /// Without its weights and stages.
    Plan plan = {};
    cl::Program program = {};
    std::vector<LoadedStep> steps = {};
    std::size_t constantBytes = 0;
};

/// Keeps the tuning within the limits of the device, and of each kernel once it is compiled.
LoadedPlan loadPlan(const cl::Device& device, const Graph& graph, Tuning tuning,
                    const std::filesystem::path& cacheFolder);

/// The graph as tasks, from a binary that was compiled beforehand.
LoadedPlan loadCompiledPlan(const cl::Device& device, const Graph& graph, const std::filesystem::path& binary);

} // namespace weedscope::opencl
