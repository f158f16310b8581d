#include "engine/model/qonnx_activation.h"

#include "engine/core/error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weedscope::qonnx {

void Activation::prepend(Step::Kind kind, int channels, const std::function<double(double, int)>& function)
{
    Array numbers{{channels}, std::vector<float>(channels)};
    std::iota(numbers.values.begin(), numbers.values.end(), 0.F);
    steps.insert(
        steps.begin(),
        {kind, [function](double x, double channel) { return function(x, static_cast<int>(channel)); }, numbers});
}

double Activation::value(int channel, double integer, std::size_t count) const
{
    double result = integer;
    for (const Step& step : std::span(steps).first(std::min(count, steps.size()))) {
        result = static_cast<float>(step.function(result, step.operand.values[channel]));
        if (!std::isfinite(result))
            throw Error("the arithmetic before it gives a value that is not a number");
    }
    return result;
}

Line Activation::line(int channel, std::size_t count) const
{
    // Far apart, so that the slope keeps its digits beside a large intercept.
    constexpr double far = 1 << 24;
    double atZero = 0;
    double atFar = far;
    for (const Step& step : std::span(steps).first(count))
        for (double* each : {&atZero, &atFar})
            *each = step.function(*each, step.operand.values[channel]);
    return {(atFar - atZero) / far, atZero};
}

std::optional<std::size_t> Activation::quantiser() const
{
    const auto found = std::ranges::find(steps, Step::Kind::Quantiser, &Step::kind);
    return found == steps.end() ? std::nullopt : std::optional<std::size_t>(found - steps.begin());
}

} // namespace weedscope::qonnx
