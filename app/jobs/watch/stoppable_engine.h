#pragma once

#include "engine/core/progress.h"
#include "engine/engines/engine.h"

namespace weedscope {

/// Throws Cancelled in place of a call once it is told to stop, so that a frame of many boxes on a slow engine does not
/// hold that up. A simulation gains nothing from a batch, and is given one picture at a time.
class StoppableEngine : public Engine {
public:
    StoppableEngine(Engine& engine, const Graph& graph, std::stop_token stop)
        : m_engine(engine)
        , m_device(engine.device())
        , m_pictureBytes(graph.input.size())
        , m_stop(std::move(stop))
    {
    }

    [[nodiscard]] Device device() const override { return m_device; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        const std::size_t calls = m_device.timeOrigin == Origin::Simulated ? pixels.size() / m_pictureBytes : 1;
        for (std::size_t call = 0; call < calls; ++call) {
            if (m_stop.stop_requested())
                throw Cancelled();
            m_engine.classify(pixels.subspan(call * pixels.size() / calls, pixels.size() / calls),
                              scores.subspan(call * scores.size() / calls, scores.size() / calls));
        }
    }

    Profile profile(std::span<const std::uint8_t> pixels) override { return m_engine.profile(pixels); }
    Tensors trace(std::span<const std::uint8_t> picture) override { return m_engine.trace(picture); }

private:
    Engine& m_engine;
    Device m_device;
    std::size_t m_pictureBytes;
    std::stop_token m_stop;
};

} // namespace weedscope
