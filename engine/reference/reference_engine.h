#pragma once

#include "engine/engines/engine.h"
#include "engine/model/graph.h"

#include <memory>

namespace weedscope {

inline constexpr const char* referenceEngineName = "Reference (plain loops)";

/// The specification of the graph's arithmetic, written to be checked by eye.
std::unique_ptr<Engine> makeReferenceEngine(const Graph& graph);

/// Every tensor that the graph makes from one picture, starting with the picture and ending with the scores.
Tensors referenceTensors(const Graph& graph, std::span<const std::uint8_t> pixels);

} // namespace weedscope
