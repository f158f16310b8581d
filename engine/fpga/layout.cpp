#include "engine/fpga/layout.h"

#include "engine/core/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

namespace weedscope::fpga {
namespace {

/// One feature memory.
class Side {
public:
    explicit Side(int bytes) : m_bytes(bytes) {}

    /// The first gap that is large enough.
    std::optional<int> take(int bytes, std::size_t lastUse)
    {
        int start = 0;
        for (const auto& [address, tenant] : m_tenants) {
            if (address - start >= bytes)
                break;
            start = address + tenant.bytes;
        }
        if (m_bytes - start < bytes)
            return std::nullopt;
        m_tenants[start] = {bytes, lastUse};
        return start;
    }

    void freeBefore(std::size_t tensor)
    {
        std::erase_if(m_tenants, [tensor](const auto& each) { return each.second.lastUse < tensor; });
    }

    [[nodiscard]] int largestGap() const
    {
        int start = 0;
        int largest = 0;
        for (const auto& [address, tenant] : m_tenants) {
            largest = std::max(largest, address - start);
            start = address + tenant.bytes;
        }
        return std::max(largest, m_bytes - start);
    }

private:
    struct Tenant {
        int bytes = 0;
        std::size_t lastUse = 0;
    };

    int m_bytes;
    std::map<int, Tenant> m_tenants;
};

} // namespace

void refuse(const Layer& layer, const std::string& need, std::int64_t amount, std::int64_t limit)
{
    throw Error(fmt::format("the FPGA cannot hold the layer '{}': it needs {} {}, and the limit is {}", layer.name,
                            amount, need, limit));
}

Layout::Layout(const Graph& graph, const Circuit& circuit)
    : m_graph(graph)
    , m_shapes(tensorShapes(graph))
    , m_places(m_shapes.size())
{
    const std::vector<bool> folded = foldedTensors(circuit.channels);
    // Backwards, so that a folded tensor's last use is known when it is passed on to its inputs.
    std::vector<std::size_t> lastUse(m_shapes.size());
    for (std::size_t tensor = graph.layers.size(); tensor > 0; --tensor)
        for (const int read : graph.layers[tensor - 1].tensorsRead())
            lastUse[read] = std::max(lastUse[read], folded[tensor] ? lastUse[tensor] : tensor);

    std::array sides = {Side(circuit.pingBytes), Side(circuit.pongBytes)};
    if (!sides[0].take(bytes(0), lastUse[0]))
        refuse(graph.layers[0], "bytes of feature memory for the picture", bytes(0), circuit.pingBytes);
    m_places[0] = Place();

    // A layer is fastest when it writes to the side that it does not read. The other is tried where that leaves no room
    // for a later layer.
    int triesLeft = 100'000;
    int furthest = 0;
    int roomThere = 0;
    const std::function<bool(int, std::array<Side, 2>, bool)> placeFrom = [&](int tensor, std::array<Side, 2> free,
                                                                              bool isFirst) {
        if (tensor == std::ssize(m_shapes))
            return true;
        if (folded[tensor])
            return placeFrom(tensor + 1, free, isFirst);
        for (Side& side : free)
            side.freeBefore(tensor);
        const int room = std::max(free[0].largestGap(), free[1].largestGap());
        std::tie(furthest, roomThere) = std::max(std::pair(furthest, roomThere), std::pair(tensor, room));
        const bool opposite = !m_places[graph.layers[tensor - 1].inputs[0]]->inPong;
        for (const bool inPong : {opposite, !opposite}) {
            std::array<Side, 2> after = free;
            const std::optional<int> address = after[inPong].take(bytes(tensor), lastUse[tensor]);
            // The picture is still being written to ping during the first pass.
            if (!address || (isFirst && !inPong) || --triesLeft < 0)
                continue;
            m_places[tensor] = Place{inPong, *address};
            if (placeFrom(tensor + 1, after, false))
                return true;
        }
        return false;
    };
    if (!placeFrom(1, sides, true))
        refuse(graph.layers[furthest - 1], "bytes of free feature memory for its output", bytes(furthest), roomThere);
}

std::vector<bool> Layout::foldedTensors(int channelsInAPass) const
{
    std::vector<bool> folded(m_shapes.size());
    for (std::size_t i = 0; i + 1 < m_graph.layers.size(); ++i) {
        const Layer& layer = m_graph.layers[i];
        folded[i + 1] = layer.operation == Operation::Concatenation && !layer.shortcut &&
                        layer.stage == OutputStage::identity(layer.outChannels()) &&
                        std::ranges::all_of(layer.inputs,
                                            [&](int input) { return m_shapes[input].channels % channelsInAPass == 0; });
    }
    for (const Layer& layer : m_graph.layers)
        for (const int tensor : layer.operation == Operation::Concatenation ? layer.tensorsRead() : layer.inputs)
            folded[tensor] = false;
    return folded;
}

int Layout::bytes(int tensor) const
{
    return static_cast<int>(m_shapes[tensor].size()) * (tensor + 1 == std::ssize(m_shapes) ? 4 : 1);
}

Layout::Channel Layout::channel(int tensor, int number) const
{
    if (!isStored(tensor)) {
        auto input = m_graph.layers[tensor - 1].inputs.begin();
        for (; number >= m_shapes[*input].channels; ++input)
            number -= m_shapes[*input].channels;
        tensor = *input;
    }
    return {{m_places[tensor]->inPong, m_places[tensor]->address + number}, m_shapes[tensor].channels};
}

} // namespace weedscope::fpga
