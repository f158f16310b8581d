#pragma once

#include "engine/core/progress.h"
#include "engine/core/stopwatch.h"
#include "engine/engines/engine.h"

#include <atomic>
#include <limits>

namespace weedscope {

/// Throws Cancelled in place of a call once it is told to stop. An engine as slow as the reference or a simulation is
/// given a frame's boxes a few at a time, so that it hears of that soon.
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
        constexpr double longestCallMs = 250;
        const std::size_t pictures = pixels.size() / m_pictureBytes;
        const std::size_t classes = scores.size() / pictures;
        for (std::size_t first = 0; first < pictures;) {
            if (m_stop.stop_requested())
                throw Cancelled();
            const auto fitting = static_cast<std::size_t>(longestCallMs / std::max(m_pictureMs.load(), 0.001));
            const std::size_t count = std::min(pictures - first, std::max<std::size_t>(fitting, m_device.usefulBatch));
            const Stopwatch watch;
            m_engine.classify(pixels.subspan(first * m_pictureBytes, count * m_pictureBytes),
                              scores.subspan(first * classes, count * classes));
            m_pictureMs = watch.elapsedMs() / static_cast<double>(count);
            first += count;
        }
    }

    Profile profile(std::span<const std::uint8_t> pixels) override { return m_engine.profile(pixels); }
    Tensors trace(std::span<const std::uint8_t> picture) override { return m_engine.trace(picture); }

private:
    Engine& m_engine;
    Device m_device;
    std::size_t m_pictureBytes;
    std::stop_token m_stop;
    /// In the last call. An engine is taken for slow until it has shown otherwise.
    std::atomic<double> m_pictureMs = std::numeric_limits<double>::infinity();
};

} // namespace weedscope
