#pragma once

#include "app/commands/commands.h"

namespace weedscope::commands {

/// Writes a model's kernels for Intel's FPGA SDK for OpenCL.
int modelKernels(const Options& options);

} // namespace weedscope::commands
