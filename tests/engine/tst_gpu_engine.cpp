#include "engine/bench/noise.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/engines/registry.h"
#include "engine/imaging/photo_finder.h"
#include "engine/opencl/api.h"
#include "engine/reference/reference_engine.h"
#include "tests/engine/gpu_cases.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

#include <QProcess>
#include <dlfcn.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <future>

using namespace weedscope;
using namespace weedscope::test;
namespace fs = std::filesystem;

namespace {

// What the engine asks of the driver, and the faults that the driver is made to show.
std::atomic<int> platformQueries = 0;
std::atomic<int> compilations = 0;
std::atomic<int> launchesUntilFault = -1;
std::atomic<std::size_t> largestGroup = 0;
std::atomic<std::size_t> kernelGroupLimit = 0;
std::atomic<cl_ulong> deviceMemory = 0;

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

bool isFullRun()
{
    return qEnvironmentVariableIsSet("WEEDSCOPE_FULL_TEST");
}

GpuOptions uncached(std::optional<opencl::Tuning> tuning = {}, std::optional<std::size_t> chunkPictures = {})
{
    return {.cacheFolder = {}, .tuning = tuning, .chunkPictures = chunkPictures};
}

std::string outputOfOpening(const QString& engine, const QString& variable, const QString& value)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(variable, value);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(GPU_CHECK, {"open", engine});
    process.waitForFinished(120'000);
    return process.readAllStandardOutput().toStdString();
}

} // namespace

// These stand in front of the OpenCL library's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count)
{
    ++platformQueries;
    return REAL(clGetPlatformIDs)(room, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size)
{
    const cl_int result = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && deviceMemory > 0)
        *static_cast<cl_ulong*>(value) = deviceMemory;
    return result;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                                void* value, size_t* size)
{
    const cl_int result = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && kernelGroupLimit > 0)
        *static_cast<size_t*>(value) = kernelGroupLimit;
    return result;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* error)
{
    ++compilations;
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, error);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint waits, const cl_event* waitList,
                              cl_event* event)
{
    if (launchesUntilFault-- == 0)
        return CL_OUT_OF_RESOURCES;
    largestGroup = std::max(largestGroup.load(), group[0]);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, waitList, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

class TestGpuEngine : public QObject {
    Q_OBJECT

    Scratch m_cacheHome;
    const Graph m_bundled = loadModel(bundledModelFile()).model.graph;
    const Graph m_small = randomModel(0).graph;

    static void addTunings()
    {
        QTest::addColumn<bool>("forGpu");
        QTest::newRow("processor tuning") << false;
        QTest::newRow("GPU tuning") << true;
    }

    static opencl::Tuning tuningOfRow()
    {
        const QFETCH(bool, forGpu);
        return forGpu ? opencl::gpuTuning : opencl::processorTuning;
    }

    [[nodiscard]] bool scoresRightly(Engine& engine, int pictures) const
    {
        const std::vector<std::uint8_t> pixels = noisePictures(m_small.input, pictures);
        return scoresOf(engine, m_small, pixels) == scoresOf(*makeCpuEngine(m_small), m_small, pixels);
    }

    [[nodiscard]] ModelFile smallModel() const { return {{}, {}, {m_small, {}, {}, {}}}; }

private Q_SLOTS:
    // Every run compiles afresh, and leaves nothing in the user's cache.
    void initTestCase() { qputenv("XDG_CACHE_HOME", m_cacheHome.path().c_str()); }

    void cleanup()
    {
        launchesUntilFault = -1;
        kernelGroupLimit = 0;
        deviceMemory = 0;
    }

    void otherEnginesLeaveTheDriverAlone()
    {
        openEngine("cpu", smallModel());
        VERIFY_CONTAINS(errorOf([&] { openEngine("gpus", smallModel()); }), "there is no engine 'gpus'");
        QCOMPARE(platformQueries, 0);
        listEngines();
        QVERIFY(platformQueries > 0);
    }

    void opensWhatItLists()
    {
        const std::vector<EngineListing> engines = listEngines();
        const auto listed = std::ranges::find(engines, "gpu", &EngineListing::id);
        QVERIFY(listed != engines.end());
        QCOMPARE(listed->reason, "");
        for (const char* id : {"gpu", "gpu:0"}) {
            const Device device = openEngine(id, smallModel())->device();
            QCOMPARE(device.name, listed->name);
            QCOMPARE(device.name.ends_with("(OpenCL CPU)"), device.hardware == Device::Hardware::Processor);
            QVERIFY(device.driver.find_first_of("0123456789") != std::string::npos);
            QVERIFY(device.usefulBatch > 1);
        }
        QVERIFY(!fs::is_empty(m_cacheHome.path() / "weedscope/opencl"));
    }

    void refusesABadNumber()
    {
        VERIFY_CONTAINS(errorOf([&] { openEngine("gpu:99", smallModel()); }),
                        "no engine 'gpu:99': the last OpenCL device is");
        for (const char* id : {"gpu:", "gpu:-1", "gpu:x", "gpu:0x", "gpu:99999999999999999999999"})
            VERIFY_CONTAINS(errorOf([&] { openEngine(id, smallModel()); }), "the N of gpu:N is a number");
    }

    void numbersFurtherDevices()
    {
        const std::string output = outputOfOpening("gpu:1", "POCL_DEVICES", "basic pthread");
        VERIFY_CONTAINS(output, "\ngpu|");
        const std::size_t name = output.find("\ngpu:1|") + 7;
        VERIFY_CONTAINS(output, "opened " + output.substr(name, output.find('|', name) - name) + "\n");
    }

    void explainsAMissingDriver()
    {
        const Scratch empty;
        const std::string output = outputOfOpening("gpu", "OCL_ICD_VENDORS", empty.path().c_str());
        VERIFY_CONTAINS(output, "\ngpu|GPU (OpenCL)|no OpenCL driver is installed; install");
        VERIFY_CONTAINS(output, "the engine 'gpu' is not available: no OpenCL driver is installed");
        VERIFY_CONTAINS(outputOfOpening("cpu", "OCL_ICD_VENDORS", empty.path().c_str()), "opened CPU");
    }

    void explainsAPlatformWithoutDevices()
    {
        if (!openEngine("gpu", smallModel())->device().driver.starts_with("Portable"))
            QSKIP("only PoCL can be told to have no devices");
        VERIFY_CONTAINS(outputOfOpening("gpu", "POCL_DEVICES", "none"),
                        "\ngpu|GPU (OpenCL)|the OpenCL driver 'Portable Computing Language' finds no device; install");
    }

    void randomGraphsEqualTheReference_data() { addTunings(); }
    void randomGraphsEqualTheReference()
    {
        for (unsigned seed = 0; seed < (isFullRun() ? 150 : 10); ++seed) {
            const Graph graph = randomModel(seed).graph;
            const std::string difference =
                differenceFromReference(*makeGpuEngine(graph, uncached(tuningOfRow())), graph);
            QVERIFY2(difference.empty(), ("seed " + std::to_string(seed) + ": " + difference).c_str());
        }
    }

    void awkwardGraphEqualsTheReference_data() { addTunings(); }
    void awkwardGraphEqualsTheReference()
    {
        const Graph graph = awkwardGraph();
        const std::unique_ptr<Engine> engine = makeGpuEngine(graph, uncached(tuningOfRow()));
        QCOMPARE(differenceFromReference(*engine, graph), "");

        // The repeat, the two parts of the concatenation and the tensor that is only read as signs.
        std::vector<int> neverStored;
        for (int tensor = 0; const auto& values : engine->trace(noisePictures(graph.input, 1))) {
            if (values.empty())
                neverStored.push_back(tensor);
            ++tensor;
        }
        QCOMPARE(neverStored, (std::vector{2, 4, 5, 7}));
    }

    void photosEqualTheReference()
    {
        REQUIRE_SHARED_DATA();
        const Shape shape = m_bundled.input;
        std::vector<std::uint8_t> pixels;
        PhotoFinder finder({sharedData() / "deepweeds/test"});
        for (int i = 0; const std::optional<FoundPhoto> found = finder.next(); ++i)
            if (isFullRun() || i % 10 == 0)
                std::ranges::copy(loadPhoto(std::get<fs::path>(*found), Size{shape.width, shape.height}).image.pixels,
                                  std::back_inserter(pixels));
        const std::size_t count = pixels.size() / shape.size();
        QCOMPARE(count, isFullRun() ? 1251 : 126);

        std::vector<std::int32_t> expected(count * m_bundled.scoreCount());
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
            std::ranges::copy(
                referenceTensors(m_bundled, std::span(pixels).subspan(i * shape.size(), shape.size())).back(),
                &expected[i * m_bundled.scoreCount()]);
        });
        for (const opencl::Tuning& tuning : {opencl::processorTuning, opencl::gpuTuning})
            QVERIFY(scoresOf(*makeGpuEngine(m_bundled, uncached(tuning)), m_bundled, pixels) == expected);
    }

    void timesEveryLayerThatHasAKernel()
    {
        const std::unique_ptr<Engine> engine = makeGpuEngine(m_bundled, uncached());
        QCOMPARE(differenceFromReference(*engine, m_bundled), "");
        const Profile profile = engine->profile(noisePictures(m_bundled.input, engine->device().usefulBatch + 1));
        QVERIFY(profile.transferMs > 0);
        QCOMPARE(profile.layerMs.size(), m_bundled.layers.size());
        for (std::size_t i = 0; i < profile.layerMs.size(); ++i)
            QCOMPARE(profile.layerMs[i] > 0, m_bundled.layers[i].operation != Operation::Concatenation);
    }

    void batchesCrossChunkBorders_data() { addTunings(); }
    void batchesCrossChunkBorders()
    {
        const std::unique_ptr<Engine> engine = makeGpuEngine(m_small, uncached(tuningOfRow(), 4));
        for (const int pictures : {0, 1, 3, 4, 5, 8, 12, 13, 41})
            QVERIFY2(scoresRightly(*engine, pictures), std::to_string(pictures).c_str());
    }

    void servesSeveralThreadsAtOnce()
    {
        const std::unique_ptr<Engine> engine = makeGpuEngine(m_small, uncached({}, 4));
        const auto work = [&](int thread) {
            bool right = true;
            for (int round = 0; round < 40; ++round)
                right = right && scoresRightly(*engine, 1 + (7 * thread + round) % 19);
            return right;
        };
        std::array<std::future<bool>, 6> threads;
        for (std::size_t i = 0; i < threads.size(); ++i)
            threads[i] = std::async(std::launch::async, work, i);
        for (std::future<bool>& thread : threads)
            QVERIFY(thread.get());
    }

    void keepsWithinSmallLimits()
    {
        kernelGroupLimit = 3;
        largestGroup = 0;
        const opencl::Tuning tuning{.groupItems = 4, .localBytes = 256};
        QCOMPARE(differenceFromReference(*makeGpuEngine(m_small, uncached(tuning)), m_small), "");
        QCOMPARE(largestGroup, 2);
    }

    void keepsWithinTheDevicesMemory()
    {
        deviceMemory = 3 * mebibyte;
        const std::unique_ptr<Engine> engine = makeGpuEngine(m_bundled, uncached());
        QCOMPARE(engine->device().usefulBatch, 2);
        QCOMPARE(differenceFromReference(*engine, m_bundled), "");
        deviceMemory = mebibyte / 4;
        VERIFY_CONTAINS(errorOf([&] { makeGpuEngine(m_bundled, uncached()); }), "KiB of memory");
    }

    void compilesOnlyWithoutASoundCache()
    {
        const Scratch cache;
        const auto compilationsToRun = [&](const fs::path& folder) {
            const int before = compilations;
            return scoresRightly(*makeGpuEngine(m_small, {.cacheFolder = folder}), 2) ? compilations - before : -1;
        };
        QCOMPARE(compilationsToRun(cache.path()), 1);
        QCOMPARE(compilationsToRun(cache.path()), 0);

        const fs::path file = fs::directory_iterator(cache.path())->path();
        std::string flipped = readFile(file, 100 * mebibyte);
        flipped[flipped.size() / 2] ^= 1;
        const std::string foreign = "what another driver made";
        for (const std::string& damaged :
             {flipped, flipped.substr(0, 100), std::string(), contentHash(foreign) + foreign}) {
            replaceFile(file, damaged);
            QCOMPARE(compilationsToRun(cache.path()), 1);
            QCOMPARE(compilationsToRun(cache.path()), 0);
        }
        QCOMPARE(compilationsToRun(file / "not a folder"), 1);
    }

    void reportsADeviceErrorAndCarriesOn()
    {
        const std::unique_ptr<Engine> engine = makeGpuEngine(m_small, uncached({}, 2));
        // More often than there are slots, so that one that was not given back would be missed.
        for (int launches = 0; launches < 12; ++launches) {
            launchesUntilFault = launches;
            QCOMPARE(errorOf([&] { std::ignore = scoresRightly(*engine, 40); }),
                     engine->device().name + ": clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5)");
        }
        QVERIFY(scoresRightly(*engine, 9));
    }
};

QTEST_APPLESS_MAIN(TestGpuEngine)
#include "tst_gpu_engine.moc"
