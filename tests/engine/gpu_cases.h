#pragma once

#include "engine/opencl/gpu_engine.h"

namespace weedscope::test {

/// What random graphs are too small or too unlikely to have: every kind of fusion, a tensor with two binary readers,
/// windows larger than local memory, and sums that a float cannot hold.
Graph awkwardGraph();

/// Where an engine's trace, or its scores for a batch, first differ from the reference's; empty if nowhere.
std::string differenceFromReference(Engine& engine, const Graph& graph);

} // namespace weedscope::test
