#pragma once

#include "engine/model/graph.h"
#include "engine/model/onnx_values.h"

namespace weedscope::qonnx {

using Integers = std::vector<std::int64_t>;

/// A node of a file, with those of its inputs that are constant. What it gets wrong is thrown as Error.
struct Node {
    const onnx::NodeProto& proto;
    /// Null for an input that is left out, or that comes from the picture.
    std::vector<const Array*> inputs;

    [[nodiscard]] const std::string& type() const { return proto.op_type(); }
    [[nodiscard]] bool has(std::size_t input) const { return input < inputs.size() && inputs[input] != nullptr; }
    [[nodiscard]] const Array& constant(std::size_t input) const;
    [[nodiscard]] float scalar(std::size_t input) const;

    [[nodiscard]] std::int64_t integer(const char* attribute, std::int64_t otherwise) const;
    [[nodiscard]] float real(const char* attribute, float otherwise) const;
    [[nodiscard]] std::string text(const char* attribute, const char* otherwise) const;
    [[nodiscard]] Integers integers(const char* attribute, const Integers& otherwise = {}) const;
    /// Of a list that newer opsets have moved from an attribute to an input.
    [[nodiscard]] Integers integersOrInput(const char* attribute, std::size_t input) const;

    /// Of a convolution, a pool or an Im2Col over this input.
    [[nodiscard]] Window window(const Integers& kernel, Shape input) const;
};

/// From ONNX's lists. Throws Error unless they are within the limits.
Window windowOf(const Integers& kernel, const Integers& strides, const Integers& padding);

/// Such as "[1, 3, 32, 32]".
std::string shapeText(const std::vector<int>& dimensions);

} // namespace weedscope::qonnx
