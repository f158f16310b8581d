#pragma once

#include "engine/opencl/api.h"

#include <filesystem>

namespace weedscope::opencl {

/// Compiles a program, or loads what an earlier call left in the folder. With an empty path there is no cache. One that
/// is damaged or cannot be written only costs time.
cl::Program buildProgram(const cl::Context& context, const cl::Device& device, const std::string& source,
                         const std::filesystem::path& cacheFolder);

} // namespace weedscope::opencl
