#include "engine/opencl/gpu_engine.h"

#include "engine/bench/noise.h"
#include "engine/core/error.h"
#include "engine/opencl/devices.h"
#include "engine/opencl/slot_pool.h"
#include "engine/reference/reference_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <deque>

namespace weedscope {
namespace {

using namespace opencl;

// A processor wants a chunk's tensors in its caches, and a GPU enough work-groups for every compute unit.
constexpr std::size_t processorChunk = 16;
constexpr std::size_t gpuChunk = 128;

template <class Work> auto reportingErrors(const Device& device, Work work)
{
    try {
        return work();
    } catch (const cl::Error& error) {
        throw Error(fmt::format("{}: {}", device.name, describe(error)));
    }
}

LoadedPlan planOn(const FoundDevice& found, const Graph& graph, const GpuOptions& options)
{
    if (!options.aocxFile.empty())
        return loadCompiledPlan(found.handle, graph, options.aocxFile);
    const Tuning tuning = options.tuning.value_or(found.isProcessor() ? processorTuning : gpuTuning);
    return loadPlan(found.handle, graph, tuning, options.cacheFolder);
}

// The kernels' names cannot show a source that was edited, or a circuit that does not work.
void tryOut(Engine& engine, const Graph& graph, const std::filesystem::path& binary)
{
    const std::vector<std::uint8_t> picture = noisePictures(graph.input, 1);
    if (scoresOf(engine, graph, picture) != referenceTensors(graph, picture).back())
        throw FileError(binary, "its scores differ from the reference's; it is damaged, or was compiled wrongly");
}

class GpuEngine : public Engine {
public:
    GpuEngine(const FoundDevice& found, const Graph& graph, const GpuOptions& options)
        : m_device(found.description)
        , m_loaded(planOn(found, graph, options))
        , m_slots(m_loaded, options.chunkPictures.value_or(found.isProcessor() ? processorChunk : gpuChunk))
        , m_chunkBytes(m_slots.capacity() * graph.input.size())
    {
        m_device.usefulBatch = static_cast<int>(2 * m_slots.capacity());
        // PoCL finishes compiling a kernel at its first launch. A full chunk now keeps that wait out of the batches.
        if (m_device.driver.starts_with("Portable Computing Language")) {
            const SlotPool::Lease slot = m_slots.take();
            slot->start(Bytes(m_chunkBytes));
            slot->finish();
        }
    }

    [[nodiscard]] Device device() const override { return m_device; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        reportingErrors(m_device, [&] {
            std::deque<SlotPool::Lease> running;
            auto nextScore = scores.begin();
            const auto finishOldest = [&] {
                nextScore = std::ranges::copy(running.front()->finish(), nextScore).out;
                SlotPool::Lease slot = std::move(running.front());
                running.pop_front();
                return slot;
            };
            for (std::size_t at = 0; at < pixels.size(); at += m_chunkBytes) {
                SlotPool::Lease slot = running.empty() ? m_slots.take() : m_slots.tryToTake();
                running.push_back(slot ? std::move(slot) : finishOldest());
                running.back()->start(chunkAt(pixels, at));
            }
            while (!running.empty())
                finishOldest();
        });
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        // One chunk after the other, so that no time is counted twice.
        return reportingErrors(m_device, [&] {
            Profile profile{std::vector<double>(m_loaded.plan.shapes.size() - 1)};
            const SlotPool::Lease slot = m_slots.take();
            for (std::size_t at = 0; at < pixels.size(); at += m_chunkBytes)
                slot->profile(chunkAt(pixels, at), profile);
            return profile;
        });
    }

    Tensors trace(std::span<const std::uint8_t> picture) override
    {
        return reportingErrors(m_device, [&] { return m_slots.take()->trace(picture); });
    }

private:
    [[nodiscard]] std::span<const std::uint8_t> chunkAt(std::span<const std::uint8_t> pixels, std::size_t at) const
    {
        return pixels.subspan(at, std::min(m_chunkBytes, pixels.size() - at));
    }

    Device m_device;
    LoadedPlan m_loaded;
    SlotPool m_slots;
    std::size_t m_chunkBytes;
};

} // namespace

std::filesystem::path gpuCacheFolder()
{
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
        return std::filesystem::path(cache) / "weedscope/opencl";
    if (const char* home = std::getenv("HOME"); home && *home == '/')
        return std::filesystem::path(home) / ".cache/weedscope/opencl";
    return {};
}

std::vector<EngineListing> listGpuEngines()
{
    const FoundDevices found = findDevices();
    if (found.devices.empty())
        return {{idOf(0), "GPU (OpenCL)", found.reason}};
    std::vector<EngineListing> engines;
    engines.reserve(found.devices.size());
    for (const FoundDevice& device : found.devices)
        engines.push_back({idOf(engines.size()), device.description.name, device.reasonWithoutBinary()});
    return engines;
}

std::unique_ptr<Engine> makeGpuEngine(const Graph& graph, const GpuOptions& options)
{
    const bool hasBinary = !options.aocxFile.empty();
    const FoundDevice device = usableDevice(options.device, hasBinary);
    std::unique_ptr<Engine> engine =
        reportingErrors(device.description, [&] { return std::make_unique<GpuEngine>(device, graph, options); });
    if (hasBinary)
        tryOut(*engine, graph, options.aocxFile);
    return engine;
}

} // namespace weedscope
