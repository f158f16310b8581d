#include "engine/cpu/cpu_engine.h"

#include "engine/core/stopwatch.h"
#include "engine/cpu/runner.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace weedscope {
namespace {

std::string nameOf(const cpu::Kernels& kernels)
{
    return std::string("CPU (") + kernels.name + ")";
}

class CpuEngine : public Engine {
public:
    explicit CpuEngine(const Graph& graph) : m_program(cpu::compile(graph, cpu::bestKernels())), m_runners(&m_program)
    {
    }

    [[nodiscard]] Device device() const override
    {
        return {.name = nameOf(m_program.kernels), .driver = "weedscope", .usesThreads = true};
    }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        const std::size_t size = m_program.picture.shape.size();
        const std::size_t classes = m_program.steps.back().output.shape.channels;
        const auto classifyOne = [&](std::size_t image) {
            m_runners.local().classify(&pixels[image * size], &scores[image * classes]);
        };
        if (pixels.size() == size)
            classifyOne(0);
        else
            tbb::parallel_for(std::size_t{0}, pixels.size() / size, classifyOne);
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        const std::size_t size = m_program.picture.shape.size();
        tbb::enumerable_thread_specific<std::vector<double>> threadsMs(m_program.steps.size());
        const Stopwatch whole;
        tbb::parallel_for(std::size_t{0}, pixels.size() / size, [&](std::size_t image) {
            std::vector<double>& layerMs = threadsMs.local();
            cpu::Runner& runner = m_runners.local();
            Stopwatch watch;
            runner.stepThrough(&pixels[image * size], [&](std::size_t layer) { layerMs[layer] += watch.lapMs(); });
        });
        const double wholeMs = whole.elapsedMs();
        Profile profile{std::vector<double>(m_program.steps.size())};
        for (const std::vector<double>& layerMs : threadsMs)
            std::ranges::transform(layerMs, profile.layerMs, profile.layerMs.begin(), std::plus());
        // The threads work side by side, so each layer gets its share of the batch's time.
        const double allMs = std::reduce(profile.layerMs.begin(), profile.layerMs.end());
        for (double& ms : profile.layerMs)
            ms *= wholeMs / allMs;
        return profile;
    }

    Tensors trace(std::span<const std::uint8_t> picture) override
    {
        Tensors tensors = {{picture.begin(), picture.end()}};
        cpu::Runner& runner = m_runners.local();
        runner.stepThrough(picture.data(), [&](std::size_t layer) { tensors.push_back(runner.tensor(layer)); });
        return tensors;
    }

private:
    cpu::Program m_program;
    tbb::enumerable_thread_specific<cpu::Runner> m_runners;
};

} // namespace

std::string cpuEngineName()
{
    return nameOf(cpu::bestKernels());
}

std::unique_ptr<Engine> makeCpuEngine(const Graph& graph)
{
    return std::make_unique<CpuEngine>(graph);
}

} // namespace weedscope
