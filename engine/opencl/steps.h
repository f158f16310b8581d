#pragma once

#include "engine/opencl/plan.h"

// Each kind of kernel, specialised for a layer. The planner adds the buffers, and says where the results go.
namespace weedscope::opencl {

/// The input with its padding.
Shape planeOf(Shape input, const Window& window);

/// Reads a plane of bytes or of signs.
Step convolutionStep(const Layer& layer, Shape input, Shape output, const Tuning& tuning);

/// A pool, or one input of a concatenation.
Step poolStep(const Layer& layer, Shape input, Shape output, const Tuning& tuning);

/// Copies a tensor into a plane of bytes.
Step borderStep(Shape input, const Window& window, const Tuning& tuning);

} // namespace weedscope::opencl
