#include "engine/model/onnx_values.h"

#include "engine/core/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace weedscope {
namespace {

using Tensor = onnx::TensorProto;

// Calls `use` with a zero of the tensor's type, and the field that has its values unless they are raw.
template <class Use> void withType(const Tensor& tensor, const Use& use)
{
    switch (tensor.data_type()) {
    case Tensor::FLOAT:
        return use(float{}, tensor.float_data());
    case Tensor::DOUBLE:
        return use(double{}, tensor.double_data());
    case Tensor::INT64:
        return use(std::int64_t{}, tensor.int64_data());
    case Tensor::INT32:
        return use(std::int32_t{}, tensor.int32_data());
    case Tensor::INT8:
        return use(std::int8_t{}, tensor.int32_data());
    case Tensor::UINT8:
    case Tensor::BOOL:
        return use(std::uint8_t{}, tensor.int32_data());
    default:
        throw Error(fmt::format("the tensor '{}' has the element type {}, which is not supported", tensor.name(),
                                Tensor::DataType_Name(tensor.data_type())));
    }
}

onnx::AttributeProto& newAttribute(onnx::NodeProto& node, const char* name, onnx::AttributeProto::AttributeType type)
{
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
}

} // namespace

void checkSize(const Tensor& tensor)
{
    if (tensor.data_location() == Tensor::EXTERNAL)
        throw Error("its weights are in another file; export it as one file, without external data");
    double count = 1;
    for (const std::int64_t size : tensor.dims())
        count *= size < 0 || size > 1 << 30 ? NAN : static_cast<double>(size);
    withType(tensor, [&](auto zero, const auto& field) {
        const double found = field.empty() ? static_cast<double>(tensor.raw_data().size()) / sizeof zero : field.size();
        if (found != count)
            throw Error(fmt::format("the tensor '{}' needs {} values, found {}", tensor.name(), count, found));
    });
}

Array arrayOf(const Tensor& tensor)
{
    checkSize(tensor);
    Array array{{tensor.dims().begin(), tensor.dims().end()}, {}};
    withType(tensor, [&](auto value, const auto& field) {
        array.values.assign(field.begin(), field.end());
        for (std::size_t at = 0; field.empty() && at < tensor.raw_data().size(); at += sizeof value) {
            std::memcpy(&value, &tensor.raw_data()[at], sizeof value);
            array.values.push_back(static_cast<float>(value));
        }
    });
    if (std::ranges::any_of(array.values, [](float value) { return std::isnan(value); }))
        throw Error(fmt::format("the tensor '{}' has a value that is not a number", tensor.name()));
    return array;
}

std::vector<std::int64_t> wholeNumbers(const std::vector<float>& values)
{
    std::vector<std::int64_t> numbers(values.size());
    std::ranges::transform(values, numbers.begin(),
                           [](float value) { return std::lround(std::clamp(value, -1e9F, 1e9F)); });
    return numbers;
}

const onnx::AttributeProto* findAttribute(const onnx::NodeProto& node, std::string_view name)
{
    const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
    return found == node.attribute().end() ? nullptr : &*found;
}

void setAttribute(onnx::NodeProto& node, const char* name, const std::vector<std::int64_t>& values)
{
    newAttribute(node, name, onnx::AttributeProto::INTS).mutable_ints()->Add(values.begin(), values.end());
}

void setAttribute(onnx::NodeProto& node, const char* name, int value)
{
    newAttribute(node, name, onnx::AttributeProto::INT).set_i(value);
}

void setAttribute(onnx::NodeProto& node, const char* name, float value)
{
    newAttribute(node, name, onnx::AttributeProto::FLOAT).set_f(value);
}

void setAttribute(onnx::NodeProto& node, const char* name, const char* text)
{
    newAttribute(node, name, onnx::AttributeProto::STRING).set_s(text);
}

void describeValue(onnx::ValueInfoProto& value, const std::string& name, int type,
                   const std::vector<std::int64_t>& dimensions)
{
    value.set_name(name);
    auto& tensor = *value.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(type);
    for (const std::int64_t size : dimensions) {
        auto& axis = *tensor.mutable_shape()->add_dim();
        if (size == 0)
            axis.set_dim_param("batch");
        else
            axis.set_dim_value(size);
    }
}

void addOpset(onnx::OperatorSetIdProto& opset, const char* domain, int version)
{
    opset.set_domain(domain);
    opset.set_version(version);
}

} // namespace weedscope
