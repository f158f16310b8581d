#pragma once

#include "engine/model/qonnx_node.h"

#include <functional>

namespace weedscope::qonnx {

/// One piece of arithmetic on each value by itself. Its result is rounded to a float, as the file's own runtime does.
struct Step {
    /// All but Other only ever rise, or only ever fall, with the value. A Quantiser gives whole numbers.
    enum class Kind : std::uint8_t { Linear, Floor, Monotone, Quantiser, Other };

    Kind kind;
    std::function<double(double value, double operand)> function;
    Array operand = {{}, {0}};
    /// Of a Quantiser's results.
    double lowest = 0;
    double highest = 0;
};

/// What the node does to its input `subject`, which has this rank; none unless it treats each value by itself.
std::vector<Step> stepsOf(const Node& node, std::size_t subject, std::size_t rank);

/// Applies the steps to a constant.
Array folded(const std::vector<Step>& steps, Array array);

} // namespace weedscope::qonnx
