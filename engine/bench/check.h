#pragma once

#include "engine/engines/engine.h"

namespace weedscope {

/// A value of an engine that is not the reference's.
struct Difference {
    std::string picture;
    std::string layer;
    int y = 0;
    int x = 0;
    int channel = 0;
    std::int32_t expected = 0;
    std::int32_t found = 0;
    /// The picture's layers were all right when it was run alone.
    bool onlyInBatch = false;
};

/// Compares an engine with the reference, layer by layer.
struct Check {
    explicit Check(const Graph& graph);

    /// Runs the pictures one by one, and then as a batch. Stops counting at the first difference.
    void add(Engine& engine, const Graph& graph, std::span<const std::uint8_t> pixels,
             const std::vector<std::string>& names);
    /// Noise, and the white and the black picture, which give the largest sums.
    void addMadeUpPictures(Engine& engine, const Graph& graph);

    /// The outcome, as a sentence.
    [[nodiscard]] std::string verdict() const;

    struct LayerCount {
        std::string name;
        /// 0 where the engine fuses the layer into another, and so never has its values.
        std::int64_t equalValues = 0;
    };

    /// "equal", "differs", "fused" or, after a difference, "not reached".
    [[nodiscard]] const char* stateOf(const LayerCount& layer) const;

    std::string device;
    std::size_t pictures = 0;
    std::vector<LayerCount> layers;
    std::optional<Difference> difference;
};

} // namespace weedscope
