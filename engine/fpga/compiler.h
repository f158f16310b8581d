#pragma once

#include "engine/fpga/pass.h"
#include "engine/model/graph.h"

namespace weedscope::fpga {

/// A layer list with its weights, as the accelerator streams it.
struct Program {
    /// A tensor among the results.
    struct Result {
        int tensor = 0;
        std::size_t offset = 0;
        std::size_t bytes = 0;
    };

    /// Different for each, so that a driver knows which one its board holds.
    std::uint64_t serial = 0;
    std::vector<std::uint8_t> bytes;
    std::size_t pictureBytes = 0;
    /// The scores are last.
    std::vector<Result> results;
    std::size_t resultBytes = 0;
    /// False for those that are folded into others.
    std::vector<bool> layersRun;
    /// Its steps, and the words that it moves: no run takes many times more cycles.
    std::int64_t work = 0;
};

enum class Results : std::uint8_t { Scores, EveryTensor };

/// Throws an Error that names the layer and the limit, if the circuit cannot hold the graph.
Program compile(const Graph& graph, const Circuit& circuit, Results results);

} // namespace weedscope::fpga
