#pragma once

#include "engine/engines/device.h"
#include "engine/model/graph.h"

#include <span>

namespace weedscope {

/// The tensors of one picture, from the picture to the scores, each [y][x][channel].
using Tensors = std::vector<std::vector<std::int32_t>>;

/// Where the time of one batch went, by the device's own clock.
struct Profile {
    /// One for each layer. A layer that is fused into another has 0, and its time is in that one's.
    std::vector<double> layerMs;
    /// To the device and back.
    double transferMs = 0;
};

/// A device with one graph loaded. Every engine returns exactly the reference engine's scores. Several threads may
/// call at once, and a fault of the device is thrown as Error.
class Engine {
public:
    Engine() = default;
    virtual ~Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    [[nodiscard]] virtual Device device() const = 0;

    /// Scores a batch of RGB pictures of the graph's input size, laid end to end.
    virtual void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) = 0;

    /// Runs a batch with a clock on each layer.
    virtual Profile profile(std::span<const std::uint8_t> pixels) = 0;

    /// Runs one picture through the very code that classify() uses. A tensor that is never stored, because its layer
    /// is fused into another, is empty.
    virtual Tensors trace(std::span<const std::uint8_t> picture) = 0;
};

/// The scores of a batch, from an engine that has this graph loaded.
inline std::vector<std::int32_t> scoresOf(Engine& engine, const Graph& graph, std::span<const std::uint8_t> pixels)
{
    std::vector<std::int32_t> scores(pixels.size() / graph.input.size() * graph.scoreCount());
    engine.classify(pixels, scores);
    return scores;
}

} // namespace weedscope
