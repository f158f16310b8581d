#include "engine/model/qonnx_node.h"

#include "engine/core/error.h"
#include "engine/model/validation.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope::qonnx {
namespace {

std::vector<int> checked(const char* what, const Integers& values, std::size_t count, int lowest)
{
    if (values.size() != count || std::ranges::min(values) < lowest || std::ranges::max(values) > limits::side)
        throw Error(fmt::format("its {} [{}] must be {} numbers from {} to {}", what, fmt::join(values, ", "), count,
                                lowest, limits::side));
    return {values.begin(), values.end()};
}

} // namespace

const Array& Node::constant(std::size_t input) const
{
    if (!has(input))
        throw Error(fmt::format("its input {} must be a constant", input + 1));
    return *inputs[input];
}

float Node::scalar(std::size_t input) const
{
    const Array& array = constant(input);
    if (array.values.size() != 1)
        throw Error(fmt::format("its input {} must be one number, not {}", input + 1, shapeText(array.dimensions)));
    return array.values[0];
}

std::int64_t Node::integer(const char* attribute, std::int64_t otherwise) const
{
    const onnx::AttributeProto* found = findAttribute(proto, attribute);
    return found != nullptr ? found->i() : otherwise;
}

float Node::real(const char* attribute, float otherwise) const
{
    const onnx::AttributeProto* found = findAttribute(proto, attribute);
    if (found == nullptr)
        return otherwise;
    return found->type() == onnx::AttributeProto::INT ? static_cast<float>(found->i()) : found->f();
}

std::string Node::text(const char* attribute, const char* otherwise) const
{
    const onnx::AttributeProto* found = findAttribute(proto, attribute);
    return found != nullptr ? found->s() : otherwise;
}

Integers Node::integers(const char* attribute, const Integers& otherwise) const
{
    const onnx::AttributeProto* found = findAttribute(proto, attribute);
    return found != nullptr ? Integers(found->ints().begin(), found->ints().end()) : otherwise;
}

Integers Node::integersOrInput(const char* attribute, std::size_t input) const
{
    return has(input) ? wholeNumbers(constant(input).values) : integers(attribute);
}

Window Node::window(const Integers& kernel, Shape input) const
{
    if (integers("dilations", {1, 1}) != Integers{1, 1})
        throw Error("dilations are not supported");
    if (integer("group", 1) != 1 || integer("depthwise", 0) != 0)
        throw Error("groups of channels are not supported");
    if (integer("ceil_mode", 0) != 0)
        throw Error("ceil_mode is not supported");
    Window window = windowOf(kernel, integers("strides", integers("stride", {1, 1})),
                             integers("pads", integers("pad_amount", {0, 0, 0, 0})));
    if (const std::string rule = text("auto_pad", ""); rule.starts_with("SAME")) {
        const auto padding = [&](int side, int size, int stride) {
            const int total = std::max(0, (side - 1) / stride * stride + size - side);
            const int before = rule == "SAME_UPPER" ? total / 2 : total - total / 2;
            return std::pair(before, total - before);
        };
        std::tie(window.padTop, window.padBottom) = padding(input.height, window.height, window.strideY);
        std::tie(window.padLeft, window.padRight) = padding(input.width, window.width, window.strideX);
    }
    return window;
}

Window windowOf(const Integers& kernel, const Integers& strides, const Integers& padding)
{
    const std::vector<int> size = checked("window", kernel, 2, 1);
    const std::vector<int> stride = checked("strides", strides, 2, 1);
    const std::vector<int> pads = checked("padding", padding, 4, 0);
    return {size[0], size[1], stride[0], stride[1], pads[0], pads[1], pads[2], pads[3]};
}

std::string shapeText(const std::vector<int>& dimensions)
{
    return fmt::format("[{}]", fmt::join(dimensions, ", "));
}

} // namespace weedscope::qonnx
