#include "engine/model/qonnx_constants.h"

#include "engine/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace weedscope::qonnx {
namespace {

using Dimensions = std::vector<int>;

// Negative ones count from the end.
int indexIn(std::int64_t index, std::int64_t count)
{
    if (index < -count || index >= count)
        throw Error(fmt::format("the axis or index {} is outside the {} that there are", index, count));
    return static_cast<int>(index < 0 ? index + count : index);
}

Integers stridesOf(const Dimensions& dimensions)
{
    Integers strides(dimensions.size());
    std::exclusive_scan(dimensions.rbegin(), dimensions.rend(), strides.rbegin(), std::int64_t{1}, std::multiplies());
    return strides;
}

// The values of a shape whose axes each step so far through the source.
std::vector<float> strided(const std::vector<float>& source, const Dimensions& dimensions, const Integers& strides)
{
    std::vector<float> values(sizeOf(dimensions));
    Dimensions place(dimensions.size());
    std::int64_t at = 0;
    for (float& value : values) {
        value = source[at];
        for (std::size_t axis = place.size(); axis-- > 0;) {
            at += strides[axis];
            if (++place[axis] < dimensions[axis])
                break;
            at -= strides[axis] * std::exchange(place[axis], 0);
        }
    }
    return values;
}

Dimensions reshaped(const Dimensions& old, const Integers& wanted)
{
    Dimensions dimensions(wanted.begin(), wanted.end());
    for (std::size_t axis = 0; axis < std::min(old.size(), dimensions.size()); ++axis)
        if (dimensions[axis] == 0)
            dimensions[axis] = old[axis];
    if (const auto rest = std::ranges::find(dimensions, -1); rest != dimensions.end()) {
        *rest = 1;
        *rest = sizeOf(old) / sizeOf(dimensions);
    }
    if (std::ranges::count(dimensions, 0) > 0 || sizeOf(dimensions) != sizeOf(old))
        throw Error(fmt::format("the shape {} cannot become [{}]; a file must take one picture, or any number",
                                shapeText(old), fmt::join(wanted, ", ")));
    return dimensions;
}

Dimensions flattened(const Dimensions& old, std::int64_t axis)
{
    const int leading =
        sizeOf({old.begin(), axis == std::ssize(old) ? old.end() : old.begin() + indexIn(axis, std::ssize(old))});
    return {leading, sizeOf(old) / leading};
}

Dimensions squeezed(const Dimensions& old, const Integers& axes)
{
    Dimensions dimensions;
    for (int axis = 0; axis < std::ssize(old); ++axis)
        if (old[axis] != 1 || (!axes.empty() && std::ranges::none_of(axes, [&](std::int64_t each) {
                return indexIn(each, std::ssize(old)) == axis;
            })))
            dimensions.push_back(old[axis]);
    return dimensions;
}

Dimensions unsqueezed(Dimensions dimensions, Integers axes)
{
    for (std::int64_t& axis : axes)
        axis = indexIn(axis, std::ssize(dimensions) + std::ssize(axes));
    std::ranges::sort(axes);
    for (const std::int64_t axis : axes)
        dimensions.insert(dimensions.begin() + std::min<std::int64_t>(axis, std::ssize(dimensions)), 1);
    return dimensions;
}

const std::vector<float>& listAt(const Node& node, std::size_t input)
{
    if (node.constant(input).dimensions.size() != 1)
        throw Error("only lists of sizes are supported, not " + shapeText(node.constant(input).dimensions));
    return node.constant(input).values;
}

Array listOf(std::vector<float> values)
{
    return {{static_cast<int>(values.size())}, std::move(values)};
}

Array sliced(const Node& node)
{
    const std::vector<float>& list = listAt(node, 0);
    const auto place = [&](const char* name, std::size_t input) {
        const Integers places = node.integersOrInput(name, input);
        if (places.size() != 1 || (node.has(4) && node.scalar(4) != 1))
            throw Error("only one start and one end, with a step of 1, are supported");
        return std::clamp<std::int64_t>(places[0] < 0 ? places[0] + std::ssize(list) : places[0], 0, std::ssize(list));
    };
    const std::int64_t start = place("starts", 1);
    return listOf({list.begin() + start, list.begin() + std::max(start, place("ends", 2))});
}

} // namespace

int sizeOf(const Dimensions& dimensions)
{
    constexpr int largest = 1 << 28;
    const double size = std::accumulate(dimensions.begin(), dimensions.end(), 1.0, std::multiplies());
    if (size > largest || std::ranges::any_of(dimensions, [](int each) { return each < 1; }))
        throw Error(fmt::format("the shape {} is outside the limit of 1 to {} values", shapeText(dimensions), largest));
    return static_cast<int>(size);
}

Array transposed(const Array& array, const Integers& order)
{
    Integers axes(array.dimensions.size());
    std::iota(axes.begin(), axes.end(), 0);
    if (!order.empty() && !std::ranges::is_permutation(order, axes))
        throw Error(
            fmt::format("[{}] is not an order for the shape {}", fmt::join(order, ", "), shapeText(array.dimensions)));
    const Integers old = stridesOf(array.dimensions);
    Dimensions dimensions;
    Integers strides;
    for (const std::int64_t axis : order.empty() ? Integers(axes.rbegin(), axes.rend()) : order) {
        dimensions.push_back(array.dimensions[axis]);
        strides.push_back(old[axis]);
    }
    return {dimensions, strided(array.values, dimensions, strides)};
}

std::vector<float> broadcast(const Array& array, const Dimensions& dimensions)
{
    const Integers own = stridesOf(array.dimensions);
    Integers strides(dimensions.size());
    for (std::size_t back = 1; back <= own.size(); ++back) {
        const int size = array.dimensions[own.size() - back];
        if (size == 1)
            continue;
        if (back > dimensions.size() || size != dimensions[dimensions.size() - back])
            throw Error(
                fmt::format("the shape {} does not suit {}", shapeText(array.dimensions), shapeText(dimensions)));
        strides[dimensions.size() - back] = own[own.size() - back];
    }
    return strided(array.values, dimensions, strides);
}

std::optional<Array> rearranged(const Node& node, const Array& array)
{
    const std::string& type = node.type();
    if (type == "Transpose")
        return transposed(array, node.integers("perm"));
    if (type == "Reshape")
        return Array{reshaped(array.dimensions, node.integersOrInput("shape", 1)), array.values};
    if (type == "Flatten")
        return Array{flattened(array.dimensions, node.integer("axis", 1)), array.values};
    if (type == "Squeeze")
        return Array{squeezed(array.dimensions, node.integersOrInput("axes", 1)), array.values};
    if (type == "Unsqueeze")
        return Array{unsqueezed(array.dimensions, node.integersOrInput("axes", 1)), array.values};
    if (type == "Identity" || type == "Dropout" ||
        (type == "Cast" && node.integer("to", 0) == onnx::TensorProto::FLOAT))
        return array;
    return std::nullopt;
}

std::optional<Array> selected(const Node& node)
{
    if (node.type() == "Constant") {
        if (const onnx::AttributeProto* value = findAttribute(node.proto, "value"))
            return arrayOf(value->t());
        throw Error("it has no tensor as its value");
    }
    if (node.type() == "Slice")
        return sliced(node);
    if (node.type() == "Gather") {
        const std::vector<float>& list = listAt(node, 0);
        Array picked{node.constant(1).dimensions, {}};
        for (const std::int64_t index : wholeNumbers(node.constant(1).values))
            picked.values.push_back(list[indexIn(index, std::ssize(list))]);
        return picked;
    }
    if (node.type() != "Concat")
        return std::nullopt;
    std::vector<float> joined;
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
        std::ranges::copy(listAt(node, input), std::back_inserter(joined));
        sizeOf({static_cast<int>(joined.size())});
    }
    return listOf(std::move(joined));
}

} // namespace weedscope::qonnx
