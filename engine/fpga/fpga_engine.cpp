#include "engine/fpga/fpga_engine.h"

#include "engine/core/error.h"
#include "engine/core/stopwatch.h"
#include "engine/fpga/simulator.h"
#include "engine/fpga/uio_bus.h"
#include "engine/power/meter.h"

#include <fmt/core.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace weedscope {
namespace {

using namespace fpga;

constexpr const char* boardName = "FPGA on this board";

std::vector<std::int32_t> scoresIn(const Outcome& outcome, const Program& program)
{
    const Program::Result& planes = program.results.back();
    std::vector<std::int32_t> scores(planes.bytes / 4);
    for (std::size_t i = 0; i < planes.bytes; ++i)
        scores[i % scores.size()] |= outcome.results[planes.offset + i] << 8 * (i / scores.size());
    return scores;
}

class FpgaEngine : public Engine {
public:
    FpgaEngine(const Graph& graph, std::shared_ptr<DriverPool> drivers, Device device)
        : m_graph(graph)
        , m_drivers(std::move(drivers))
        , m_device(std::move(device))
        , m_program(compile(graph, m_drivers->circuit(), Results::Scores))
    {

        const Circuit& circuit = m_drivers->circuit();
        m_device.driver = fmt::format("{} XNORs or {} int8 products a cycle at {} MHz{}", 8 * circuit.rowBytes(),
                                      circuit.channels * circuit.int8Bytes, circuit.clockMhz, m_device.driver);
    }

    [[nodiscard]] Device device() const override { return m_device; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        std::ranges::copy(profile(pixels).scores, scores.begin());
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        const std::size_t size = m_program.pictureBytes;
        std::vector<Profile> parts(pixels.size() / size);
        tbb::parallel_for(std::size_t{0}, parts.size(),
                          [&](std::size_t i) { parts[i] = profileOne(pixels.subspan(i * size, size)); });
        Profile whole;
        for (const Profile& part : parts)
            whole.add(part);
        return whole;
    }

    Tensors trace(std::span<const std::uint8_t> picture) override
    {
        std::call_once(m_tracingCompiled,
                       [this] { m_tracing = compile(m_graph, m_drivers->circuit(), Results::EveryTensor); });
        Outcome outcome;
        m_drivers->withDriver([&](Driver& driver) { outcome = driver.run(m_tracing, picture); });
        Tensors tensors(m_graph.layers.size() + 1);
        tensors[0].assign(picture.begin(), picture.end());
        for (const Program::Result& result : m_tracing.results)
            tensors[result.tensor].assign(&outcome.results[result.offset],
                                          &outcome.results[result.offset] + result.bytes);
        tensors.back() = scoresIn(outcome, m_tracing);
        return tensors;
    }

private:
    Profile profileOne(std::span<const std::uint8_t> picture)
    {
        Outcome outcome;
        double callMs = 0;
        m_drivers->withDriver([&](Driver& driver) {
            const Stopwatch watch;
            outcome = driver.run(m_program, picture);
            callMs = watch.elapsedMs();
            // Each thread has a simulator of its own, and a figure must not depend on which of them was new.
            if (outcome.filledTheRing && m_device.timeOrigin == Origin::Simulated)
                outcome = driver.run(m_program, picture);
        });
        const double cyclesInAMs = 1000.0 * m_drivers->circuit().clockMhz;
        Profile profile{
            {}, 0, std::reduce(outcome.layerCycles.begin(), outcome.layerCycles.end()), scoresIn(outcome, m_program)};
        for (const std::int64_t cycles : outcome.layerCycles)
            profile.layerMs.push_back(static_cast<double>(cycles) / cyclesInAMs);
        if (m_device.timeOrigin == Origin::Measured)
            profile.transferMs = std::max(0.0, callMs - static_cast<double>(profile.cycles) / cyclesInAMs);
        return profile;
    }

    Graph m_graph;
    std::shared_ptr<DriverPool> m_drivers;
    Device m_device;
    Program m_program;
    std::once_flag m_tracingCompiled;
    Program m_tracing;
};

std::string idOf(const Preset& preset)
{
    return &preset == presets().data() ? "fpga-sim" : std::string("fpga-sim:") + preset.id;
}

std::string nameOf(const Preset& preset)
{
    return std::string("Simulated FPGA, ") + preset.chip;
}

// The board is locked against other programs, so the engines of this one must share it.
std::shared_ptr<DriverPool> boardDrivers()
{
    static std::mutex mutex;
    static std::weak_ptr<DriverPool> shared;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<DriverPool> drivers = shared.lock();
    if (!drivers)
        shared = drivers = std::make_shared<DriverPool>([] { return openUioBus(findUioDevice(sysfsRoot())); }, 1);
    return drivers;
}

} // namespace

std::vector<EngineListing> listFpgaEngines()
{
    std::vector<EngineListing> engines;
    for (const Preset& preset : presets())
        engines.push_back({idOf(preset), nameOf(preset), {}});
    engines.push_back({"fpga", boardName, {}});
    try {
        findUioDevice(sysfsRoot());
    } catch (const Error& error) {
        engines.back().reason = error.what();
    }
    return engines;
}

std::unique_ptr<Engine> openFpgaEngine(const std::string& id, const Graph& graph)
{
    if (id == "fpga")
        return makeFpgaEngine(graph, boardDrivers(), {boardName, {}, Device::Hardware::Fpga});
    for (const Preset& preset : presets())
        if (id == idOf(preset) || id == std::string("fpga-sim:") + preset.id)
            return makeFpgaEngine(graph,
                                  std::make_shared<DriverPool>([&preset] { return preset.simulate({}); },
                                                               tbb::info::default_concurrency()),
                                  {.name = nameOf(preset),
                                   .driver = ", under Verilator, with " + MemoryTiming().description(),
                                   .hardware = Device::Hardware::Elsewhere,
                                   .timeOrigin = Origin::Simulated});
    throw Error(presets().empty() ? "this build has no simulator; the board's own engine is 'fpga'"
                                  : fmt::format("there is no engine '{}'; 'weedscope devices' lists them", id));
}

std::unique_ptr<Engine> makeFpgaEngine(const Graph& graph, std::shared_ptr<DriverPool> drivers, Device device)
{
    return std::make_unique<FpgaEngine>(graph, std::move(drivers), std::move(device));
}

} // namespace weedscope
