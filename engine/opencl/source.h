#pragma once

#include "engine/opencl/plan.h"

namespace weedscope::opencl {

/// One OpenCL C 1.2 program with all of a plan's kernels.
struct Source {
    std::string text;
    /// One for each step. Steps of the same form share a kernel.
    std::vector<std::string> kernelNames;
};

Source sourceOf(const Plan& plan);

} // namespace weedscope::opencl
