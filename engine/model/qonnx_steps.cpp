#include "engine/model/qonnx_steps.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/model/qonnx_constants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace weedscope::qonnx {
namespace {

using Kind = Step::Kind;
using Steps = std::vector<Step>;

Array number(float value)
{
    return {{}, {value}};
}

template <class Operation> Step linear(Array operand)
{
    return {Kind::Linear, Operation(), std::move(operand)};
}

constexpr auto add = linear<std::plus<>>;
constexpr auto subtract = linear<std::minus<>>;
constexpr auto multiply = linear<std::multiplies<>>;
constexpr auto divide = linear<std::divides<>>;

// One value for each channel, shaped to broadcast along the axis that has so many after it.
Array alongChannels(std::vector<float> values, std::size_t axesAfter)
{
    std::vector<int> dimensions(1 + axesAfter, 1);
    dimensions[0] = static_cast<int>(values.size());
    return {dimensions, std::move(values)};
}

Steps bipolar()
{
    return {{Kind::Quantiser, [](double x, double) { return x >= 0 ? 1 : 0; }, number(0), 0, 1},
            multiply(number(2)),
            subtract(number(1))};
}

auto roundingOf(const std::string& mode)
{
    using Rounding = double (*)(double);
    static const std::map<std::string, Rounding> modes = {
        {"round", [](double x) { return std::nearbyint(x); }},
        {"half_even", [](double x) { return std::nearbyint(x); }},
        {"ceil", [](double x) { return std::ceil(x); }},
        {"floor", [](double x) { return std::floor(x); }},
        {"up", [](double x) { return std::copysign(std::ceil(std::abs(x)), x); }},
        {"down", [](double x) { return std::trunc(x); }},
        {"half_up", [](double x) { return std::round(x); }},
        {"half_down", [](double x) { return std::copysign(std::ceil(std::abs(x) - 0.5), x); }}};
    const auto found = modes.find(caseFolded(mode));
    if (found == modes.end())
        throw Error(fmt::format("the rounding mode '{}' is not supported", mode));
    return found->second;
}

Steps integerQuantiser(const Node& node)
{
    const float bits = node.scalar(3);
    if (bits < 1 || bits > 64 || bits != std::floor(bits))
        throw Error(fmt::format("a width of {} bits is not supported", bits));
    const bool isSigned = node.integer("signed", 1) != 0;
    const double narrow = node.integer("narrow", 0) != 0 ? 1 : 0;
    const double lowest = isSigned ? narrow - std::exp2(bits - 1) : 0;
    const double highest = isSigned ? std::exp2(bits - 1) - 1 : std::exp2(bits) - 1 - narrow;
    const auto round = roundingOf(node.text("rounding_mode", "ROUND"));
    Steps steps = bipolar();
    if (!isSigned || bits > 1)
        steps = {{Kind::Quantiser, [=](double x, double) { return round(std::clamp(x, lowest, highest)); }, number(0),
                  lowest, highest}};
    steps.insert(steps.begin(), {divide(node.constant(1)), add(node.constant(2))});
    steps.insert(steps.end(), {subtract(node.constant(2)), multiply(node.constant(1))});
    return steps;
}

Steps multiThreshold(const Node& node, std::size_t rank)
{
    Array thresholds = node.constant(1);
    if (thresholds.dimensions.size() != 2)
        throw Error("its thresholds must be [channels, steps], not " + shapeText(thresholds.dimensions));
    const std::ptrdiff_t count = thresholds.dimensions[1];
    for (auto row = thresholds.values.begin(); row != thresholds.values.end(); row += count)
        std::sort(row, row + count);
    std::vector<float> rows(thresholds.dimensions[0]);
    std::iota(rows.begin(), rows.end(), 0.F);
    const auto passed = [count, all = std::move(thresholds.values)](double x, double row) {
        const auto first = all.begin() + static_cast<std::ptrdiff_t>(row) * count;
        return static_cast<double>(std::upper_bound(first, first + count, x) - first);
    };
    const bool channelsLast = rank < 2 || node.text("data_layout", "NCHW").ends_with('C');
    return {{Kind::Quantiser, passed, alongChannels(rows, channelsLast ? 0 : rank - 2), 0, static_cast<double>(count)},
            multiply(number(node.real("out_scale", 1))),
            add(number(node.real("out_bias", 0)))};
}

Steps batchNormalisation(const Node& node, std::size_t rank)
{
    const auto each = [&](std::size_t input) {
        return alongChannels(node.constant(input).values, rank < 2 ? 0 : rank - 2);
    };
    Array deviation = each(4);
    for (float& value : deviation.values)
        value = std::sqrt(value + node.real("epsilon", 1e-5F));
    return {subtract(each(3)), divide(deviation), multiply(each(1)), add(each(2))};
}

Steps clip(float lowest, float highest)
{
    return {{Kind::Monotone, [=](double x, double) { return std::min<double>(std::max<double>(x, lowest), highest); }}};
}

Steps arithmetic(const Node& node, std::size_t subject)
{
    const Array& other = node.constant(subject == 0 ? 1 : 0);
    if (node.type() == "Add")
        return {add(other)};
    if (node.type() == "Mul")
        return {multiply(other)};
    if (node.type() == "Sub")
        return subject == 0 ? Steps{subtract(other)} : Steps{multiply(number(-1)), add(other)};
    if (node.type() == "Div" && subject == 0)
        return {divide(other)};
    return {{Kind::Other, [](double x, double power) { return std::pow(x, power); }, other}};
}

} // namespace

Steps stepsOf(const Node& node, std::size_t subject, std::size_t rank)
{
    const std::string& type = node.type();
    if (type == "Add" || type == "Sub" || type == "Mul" || type == "Div" || type == "Pow")
        return arithmetic(node, subject);
    if (subject != 0)
        return {};
    if (type == "BipolarQuant") {
        Steps steps = bipolar();
        steps.push_back(multiply(node.constant(1)));
        return steps;
    }
    if (type == "Quant" || type == "IntQuant")
        return integerQuantiser(node);
    if (type == "MultiThreshold")
        return multiThreshold(node, rank);
    if (type == "BatchNormalization")
        return batchNormalisation(node, rank);
    if (type == "Relu")
        return clip(0, INFINITY);
    if (type == "Clip")
        return clip(node.has(1) ? node.scalar(1) : node.real("min", -INFINITY),
                    node.has(2) ? node.scalar(2) : node.real("max", INFINITY));
    if (type == "Neg")
        return {multiply(number(-1))};
    if (type == "Floor")
        return {{Kind::Floor, [](double x, double) { return std::floor(x); }}};
    if (type == "Tanh")
        return {{Kind::Monotone, [](double x, double) { return std::tanh(x); }}};
    if (type == "Sqrt")
        return {{Kind::Other, [](double x, double) { return std::sqrt(x); }}};
    if (type == "Cast")
        return {{Kind::Other, [](double x, double) { return std::trunc(x); }}};
    return {};
}

Array folded(const Steps& steps, Array array)
{
    for (const Step& step : steps) {
        const Array& operand = step.operand;
        if (std::pair(operand.values.size(), operand.dimensions.size()) >
            std::pair(array.values.size(), array.dimensions.size()))
            array = {operand.dimensions, broadcast(array, operand.dimensions)};
        const std::vector<float> operands = broadcast(operand, array.dimensions);
        std::ranges::transform(array.values, operands, array.values.begin(), std::cref(step.function));
    }
    if (std::ranges::any_of(array.values, [](float value) { return std::isnan(value); }))
        throw Error("it gives a value that is not a number");
    return array;
}

} // namespace weedscope::qonnx
