#pragma once

#include "engine/cpu/cpu_engine.h"
#include "engine/remote/server/daemon.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

#include <condition_variable>

namespace weedscope::test {

inline ModelFile madeModel(const Scratch& scratch, unsigned seed, const std::string& name = "beet")
{
    return loadModel(scratch.write(std::to_string(seed) + '/' + name + ".onnx", toOnnx(randomModel(seed))));
}

/// The cpu engine, under any device's name, which tells of each batch first.
class WatchedEngine : public Engine {
public:
    using Hook = std::function<void(std::size_t pictures)>;

    WatchedEngine(const Graph& graph, Device device, Hook hook)
        : m_graph(graph)
        , m_engine(makeCpuEngine(graph))
        , m_device(std::move(device))
        , m_hook(std::move(hook))
    {
    }

    [[nodiscard]] Device device() const override { return m_device; }
    Tensors trace(std::span<const std::uint8_t> picture) override { return m_engine->trace(picture); }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        if (m_hook)
            m_hook(pixels.size() / m_graph.input.size());
        m_engine->classify(pixels, scores);
    }

    /// A simulated one takes 1 ms a layer and 1,000 cycles for each picture.
    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        if (m_device.timeOrigin != Origin::Simulated)
            return m_engine->profile(pixels);
        const auto count = static_cast<int>(pixels.size() / m_graph.input.size());
        return {std::vector<double>(m_graph.layers.size(), count), 0, 1000 * count,
                scoresOf(*m_engine, m_graph, pixels)};
    }

private:
    Graph m_graph;
    std::unique_ptr<Engine> m_engine;
    Device m_device;
    Hook m_hook;
};

/// A daemon in this process, on loopback. When it is started again, it has the same port.
struct Server {
    explicit Server(const ModelFile& model, remote::HttpOptions given = {}, WatchedEngine::Hook onBatch = {},
                    Device itsDevice = {"Test device", "driver 1"})
        : options(std::move(given))
        , hook(std::move(onBatch))
        , device(std::move(itsDevice))
    {
        options.listen = {"127.0.0.1", 0};
        start(model);
    }

    void start(const ModelFile& model)
    {
        daemon.emplace(
            model,
            [this](const ModelFile& file) { return std::make_unique<WatchedEngine>(file.model.graph, device, hook); },
            remote::DaemonOptions{options, {}, "1.0"});
        options.listen = daemon->address().place;
        address = daemon->address().text();
    }

    remote::HttpOptions options;
    WatchedEngine::Hook hook;
    Device device;
    std::string address;
    std::optional<remote::Daemon> daemon;
};

/// Holds the threads that pass it while it is shut.
class Gate {
public:
    void shut(bool isShut)
    {
        const std::scoped_lock lock(m_mutex);
        m_shut = isShut;
        m_opened.notify_all();
    }

    void pass()
    {
        std::unique_lock lock(m_mutex);
        waiting += m_shut ? 1 : 0;
        // Not for ever, so that a failed test still ends.
        m_opened.wait_for(lock, std::chrono::seconds(60), [this] { return !m_shut; });
    }

    std::atomic<int> waiting = 0;

private:
    std::mutex m_mutex;
    std::condition_variable m_opened;
    bool m_shut = false;
};

} // namespace weedscope::test
