#pragma once

#include "engine/model/qonnx_fitting.h"
#include "engine/model/qonnx_steps.h"

namespace weedscope::qonnx {

/// The real values of a tensor, as a function of the integers that our graph has in its place. Those are few enough
/// to be tried, so nothing about the file's arithmetic has to be solved, and ties fall as they do there.
class Activation {
public:
    /// Each with an operand for each channel.
    std::vector<Step> steps;

    /// Puts a step first, whose operand is the channel's number.
    void prepend(Step::Kind kind, int channels, const std::function<double(double, int)>& function);

    /// After the first `count` steps. Throws Error if it is not a number.
    [[nodiscard]] double value(int channel, double integer, std::size_t count = SIZE_MAX) const;
    /// Without the rounding to floats; for linear steps only.
    [[nodiscard]] Line line(int channel, std::size_t count) const;
    /// The place of the first.
    [[nodiscard]] std::optional<std::size_t> quantiser() const;
};

} // namespace weedscope::qonnx
