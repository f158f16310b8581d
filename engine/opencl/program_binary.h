#pragma once

#include "engine/opencl/api.h"
#include "engine/opencl/source.h"

#include <filesystem>

namespace weedscope::opencl {

/// Loads what another compiler has made of the source, and compiles nothing. Throws FileError if the file is damaged,
/// is for another device, or was made from another source.
cl::Program loadBinary(const cl::Context& context, const cl::Device& device, const Source& source,
                       const std::filesystem::path& file);

} // namespace weedscope::opencl
