#pragma once

#include "engine/fpga/pass.h"
#include "engine/model/graph.h"

namespace weedscope::fpga {

/// Throws an Error that names the layer and the limit.
[[noreturn]] void refuse(const Layer& layer, const std::string& need, std::int64_t amount, std::int64_t limit);

/// Where each tensor of a graph lives in the feature memories.
class Layout {
public:
    /// Throws Error if they do not fit.
    Layout(const Graph& graph, const Circuit& circuit);

    [[nodiscard]] Shape shape(int tensor) const { return m_shapes[tensor]; }
    /// The scores are four planes of bytes, the lowest first.
    [[nodiscard]] int bytes(int tensor) const;
    /// A concatenation that is only a shortcut is never made: its inputs are read instead.
    [[nodiscard]] bool isStored(int tensor) const { return m_places[tensor].has_value(); }

    struct Channel {
        Place place;
        int pixelBytes = 0;
    };

    /// Of the first pixel.
    [[nodiscard]] Channel channel(int tensor, int number) const;

private:
    [[nodiscard]] std::vector<bool> foldedTensors(int channelsInAPass) const;

    const Graph& m_graph;
    std::vector<Shape> m_shapes;
    std::vector<std::optional<Place>> m_places;
};

} // namespace weedscope::fpga
