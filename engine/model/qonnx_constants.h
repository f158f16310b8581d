#pragma once

#include "engine/model/qonnx_node.h"

// The operators that only move values about, on weights and on the small tensors that work out shapes.
namespace weedscope::qonnx {

/// The number of values of this shape. Throws Error unless it is within the limit.
int sizeOf(const std::vector<int>& dimensions);

Array transposed(const Array& array, const Integers& order);

/// Repeated to fill a shape, by ONNX's rule. Throws Error if it does not fit.
std::vector<float> broadcast(const Array& array, const std::vector<int>& dimensions);

/// What Reshape, Transpose, Identity and the like make of their first input; nothing for other operators.
std::optional<Array> rearranged(const Node& node, const Array& array);

/// What Constant, Gather, Concat and Slice give; nothing for other operators.
std::optional<Array> selected(const Node& node);

} // namespace weedscope::qonnx
