#pragma once

#include "engine/model/graph.h"

#include <onnx/onnx_pb.h>

#include <array>
#include <bit>

// The names that the ONNX reader and writer share. The files are described in docs/model-format.md.
namespace weedscope::onnx_schema {

inline constexpr const char* domain = "weedscope";
inline constexpr int formatVersion = 1;
/// Weights are unsigned with this zero point, because ONNX Runtime's uint8 x int8 products saturate on AVX2.
inline constexpr int weightZero = 128;

template <class T>
inline constexpr int elementType = sizeof(T) == 1   ? onnx::TensorProto::UINT8
                                   : sizeof(T) == 4 ? onnx::TensorProto::INT32
                                                    : onnx::TensorProto::INT64;
static_assert(std::endian::native == std::endian::little, "tensors are copied to and from ONNX as they lie in memory");

/// The node that starts a layer, by Operation.
inline constexpr std::array<const char*, 5> operationNodes = {"Int8Conv", "BinaryConv", "PeakPool", "SumPool",
                                                              "Concat"};

} // namespace weedscope::onnx_schema
