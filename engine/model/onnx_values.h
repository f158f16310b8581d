#pragma once

#include <onnx/onnx_pb.h>

#include <vector>

// ONNX's tensors and attributes as plain values. What a file gets wrong is thrown as Error.
namespace weedscope {

/// A tensor of any type of number, in row-major order. Floats hold every size that is within the limits.
struct Array {
    std::vector<int> dimensions;
    std::vector<float> values;
};

/// Throws unless the tensor has as many values as its shape says.
void checkSize(const onnx::TensorProto& tensor);
Array arrayOf(const onnx::TensorProto& tensor);
std::vector<std::int64_t> wholeNumbers(const std::vector<float>& values);

/// Null if the node has none.
const onnx::AttributeProto* findAttribute(const onnx::NodeProto& node, std::string_view name);

void setAttribute(onnx::NodeProto& node, const char* name, const std::vector<std::int64_t>& values);
void setAttribute(onnx::NodeProto& node, const char* name, int value);
void setAttribute(onnx::NodeProto& node, const char* name, float value);
void setAttribute(onnx::NodeProto& node, const char* name, const char* text);

/// A size of 0 is the batch, of any size.
void describeValue(onnx::ValueInfoProto& value, const std::string& name, int type,
                   const std::vector<std::int64_t>& dimensions);
void addOpset(onnx::OperatorSetIdProto& opset, const char* domain, int version);

} // namespace weedscope
