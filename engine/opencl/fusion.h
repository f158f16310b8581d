#pragma once

#include "engine/model/graph.h"

namespace weedscope::opencl {

/// What becomes of one tensor on the device.
struct Fusion {
    /// The tensor whose buffer has these bytes: itself, a concatenation that it is written straight into, or the
    /// tensor that it only repeats. Nothing, if only its signs are needed.
    std::optional<int> home;
    /// Where it starts among the channels of its home.
    int firstChannel = 0;
    /// The binary layer whose signs are packed by the kernel that makes this tensor.
    std::optional<int> signsFor = {};
    /// Whether its layer is a concatenation that needs no kernel.
    bool isFolded = false;
};

/// One for each tensor.
std::vector<Fusion> fuse(const Graph& graph, int lanes);

} // namespace weedscope::opencl
