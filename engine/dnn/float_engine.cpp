#include "engine/dnn/float_engine.h"

#include "engine/core/error.h"
#include "engine/core/module.h"
#include "engine/core/stopwatch.h"
#include "engine/dnn/dnn.h"
#include "engine/model/float_network.h"
#include "engine/opencl/devices.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <unistd.h>

namespace weedscope {
namespace {

constexpr std::size_t gpuChunk = 32;

// Each thread at work needs a copy of the network, which takes about twice its file, so a large one is shared.
std::size_t copiesAllowed(const FloatNetwork& network)
{
    const double memory = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
    return static_cast<std::size_t>(std::max(1.0, memory / 8 / static_cast<double>(network.onnx.size())));
}

const dnn::Module& module()
{
    static const dnn::Module* const loaded = [] {
        // Without it, OpenCV leaves a device that is not a GPU for its own processor code.
        ::setenv("OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES", "1", 1);
        return loadModule<dnn::Module>("weedscope_dnn", "weedscopeDnn", "OpenCV DNN");
    }();
    return *loaded;
}

std::vector<float> normalised(std::span<const std::uint8_t> pixels, const PictureInput& input)
{
    const auto& [mean, deviation, blueFirst] = *input.normalisation;
    const std::size_t channels = input.shape.channels;
    const std::size_t area = input.shape.size() / channels;
    std::vector<float> values(pixels.size() / 3 * channels);
    for (std::size_t picture = 0; picture < pixels.size() / 3 / area; ++picture) {
        for (std::size_t c = 0; c < channels; ++c) {
            const std::uint8_t* rgb = &pixels[picture * area * 3];
            float* value = &values[picture * area * channels + (input.channelsLast ? c : c * area)];
            for (std::size_t place = 0; place < area; ++place, rgb += 3) {
                const float level =
                    channels == 1 ? (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]) / 1000.F : rgb[blueFirst ? 2 - c : c];
                value[input.channelsLast ? place * channels : place] = (level - mean[c]) / deviation[c];
            }
        }
    }
    return values;
}

class FloatEngine : public Engine {
public:
    FloatEngine(const ModelFile& file, std::optional<std::size_t> openClDevice)
        : m_path(file.path)
        , m_network(file.model.floatNetwork)
        , m_pictureBytes(file.model.graph.input.size())
        , m_classes(file.model.graph.scoreCount())
        , m_device{.name = "CPU", .driver = module().version, .usesThreads = true}
        , m_spareCopies(copiesAllowed(*m_network))
    {
        if (openClDevice)
            chooseDevice(opencl::usableDevice(*openClDevice, false));
        m_device.name += " by OpenCV DNN, not bit-exact";
        // So that a network that cannot run is refused before the first photo.
        std::vector<std::int32_t> scores(m_classes);
        score(std::vector<std::uint8_t>(m_pictureBytes, 128), scores);
    }

    [[nodiscard]] Device device() const override { return m_device; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        const std::size_t count = pixels.size() / m_pictureBytes;
        const std::size_t chunk = m_device.usefulBatch;
        const auto scoreChunk = [&](std::size_t first) {
            const std::size_t pictures = std::min(chunk, count - first);
            score(pixels.subspan(first * m_pictureBytes, pictures * m_pictureBytes),
                  scores.subspan(first * m_classes, pictures * m_classes));
        };
        // Isolated, so that a thread that holds a copy never waits for another.
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, chunk, scoreChunk); });
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        std::vector<std::int32_t> scores(pixels.size() / m_pictureBytes * m_classes);
        const Stopwatch watch;
        classify(pixels, scores);
        return {{watch.elapsedMs()}};
    }

    Tensors trace(std::span<const std::uint8_t> /*picture*/) override
    {
        throw FileError(m_path, "a float network has no exact tensors to compare");
    }

private:
    void chooseDevice(const opencl::FoundDevice& found)
    {
        m_handle = found.handle;
        m_device = found.description;
        m_device.driver += std::string(", ") + module().version;
        m_device.usefulBatch = m_network->input.takesAnyBatch && !found.isProcessor() ? gpuChunk : 1;
        m_spareCopies = 1;
    }

    [[nodiscard]] std::unique_ptr<dnn::Net> load() const
    try {
        if (m_handle() == nullptr)
            return module().load(m_network->onnx, {});
        const cl::Platform platform(m_handle.getInfo<CL_DEVICE_PLATFORM>());
        // OpenCV releases both once more than it retains them.
        cl::Context context(m_handle);
        cl::Device device = m_handle;
        return module().load(m_network->onnx, {platform.getInfo<CL_PLATFORM_NAME>(), platform(),
                                               std::exchange(context(), nullptr), std::exchange(device(), nullptr)});
    } catch (const cl::Error& error) {
        throw Error(opencl::describe(error));
    }

    std::vector<float> run(std::vector<float> input, const std::vector<int>& dimensions)
    {
        std::unique_ptr<dnn::Net> net;
        std::unique_lock lock(m_mutex);
        m_returned.wait(lock, [this] { return !m_idle.empty() || m_spareCopies > 0; });
        if (m_idle.empty()) {
            --m_spareCopies;
        } else {
            net = std::move(m_idle.back());
            m_idle.pop_back();
        }
        lock.unlock();
        try {
            if (!net)
                net = load();
            std::vector<float> output = net->run(input, dimensions);
            lock.lock();
            m_idle.push_back(std::move(net));
            m_returned.notify_one();
            return output;
        } catch (...) {
            const std::scoped_lock failed(m_mutex);
            ++m_spareCopies;
            m_returned.notify_one();
            throw;
        }
    }

    void score(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores)
    try {
        std::vector<int> dimensions = m_network->input.dimensions();
        dimensions[0] = static_cast<int>(pixels.size() / m_pictureBytes);
        const std::vector<float> output = run(normalised(pixels, m_network->input), dimensions);
        if (output.size() != scores.size())
            throw Error(fmt::format("it gives {} values where its shape promises {}", output.size(), scores.size()));
        for (std::size_t i = 0; i < scores.size(); ++i) {
            if (!std::isfinite(output[i]))
                throw Error("it gives a score that is not a number; is the normalisation right?");
            const double logit = m_network->endsInSoftmax ? std::log(std::max(output[i], 1e-30F)) : output[i];
            scores[i] = static_cast<std::int32_t>(std::lround(std::clamp(logit * scoresPerLogit, -1e9, 1e9)));
        }
    } catch (const Error& error) {
        throw FileError(m_path, error.what());
    }

    std::filesystem::path m_path;
    std::shared_ptr<const FloatNetwork> m_network;
    std::size_t m_pictureBytes;
    std::size_t m_classes;
    Device m_device;
    cl::Device m_handle;

    std::mutex m_mutex;
    std::condition_variable m_returned;
    std::vector<std::unique_ptr<dnn::Net>> m_idle;
    std::size_t m_spareCopies;
};

} // namespace

std::unique_ptr<Engine> makeFloatEngine(const ModelFile& file, std::optional<std::size_t> openClDevice)
{
    if (!file.model.floatNetwork->input.normalisation)
        throw FileError(file.path, fmt::format("this float network does not say how its pixels are scaled, and a wrong "
                                               "guess gives wrong names; state it with --normalise: {}",
                                               normalisationChoices));
    return std::make_unique<FloatEngine>(file, openClDevice);
}

} // namespace weedscope
