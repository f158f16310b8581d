#pragma once

#include "engine/engines/device.h"
#include "engine/model/graph.h"

#include <memory>
#include <span>

namespace weedscope {

class Meter;

/// The tensors of one picture, from the picture to the scores, each [y][x][channel].
using Tensors = std::vector<std::vector<std::int32_t>>;

/// Where the time of one batch went, by the device's own clock.
struct Profile {
    /// One for each layer. A layer that is fused into another has 0, and its time is in that one's.
    std::vector<double> layerMs;
    /// To the device and back.
    double transferMs = 0;
    /// Of a device that counts them; otherwise 0.
    std::int64_t cycles = 0;
    /// From a simulated device, which is too slow to be run again for them; otherwise they may be left empty.
    std::vector<std::int32_t> scores = {};

    /// Of the pictures that follow.
    void add(const Profile& next)
    {
        layerMs.resize(next.layerMs.size());
        for (std::size_t layer = 0; layer < layerMs.size(); ++layer)
            layerMs[layer] += next.layerMs[layer];
        transferMs += next.transferMs;
        cycles += next.cycles;
        scores.insert(scores.end(), next.scores.begin(), next.scores.end());
    }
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

    /// The sensors of a device that is not in this machine; otherwise null.
    virtual std::shared_ptr<Meter> ownMeter() { return nullptr; }
};

/// The scores of a batch, from an engine that has this graph loaded.
inline std::vector<std::int32_t> scoresOf(Engine& engine, const Graph& graph, std::span<const std::uint8_t> pixels)
{
    std::vector<std::int32_t> scores(pixels.size() / graph.input.size() * graph.scoreCount());
    engine.classify(pixels, scores);
    return scores;
}

} // namespace weedscope
