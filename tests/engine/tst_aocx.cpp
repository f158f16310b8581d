// The way through Intel's FPGA SDK, with the first OpenCL device standing in for its compiler and its board.
#include "engine/core/files.h"
#include "engine/opencl/aocx.h"
#include "engine/opencl/devices.h"
#include "tests/engine/gpu_cases.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"
#include "tests/support/random_graph.h"

#include <dlfcn.h>

#include <algorithm>

using namespace weedscope;
using namespace weedscope::test;
namespace fs = std::filesystem;

namespace {

bool lacksCompiler = false;
int compilations = 0;
int tasks = 0;
int ranges = 0;

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

std::string compiled(const std::string& source, const char* options = "")
{
    cl::Program program(cl::Context(opencl::findDevices().devices.at(0).handle), source);
    program.build(options);
    const std::vector<unsigned char> bytes = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    return {bytes.begin(), bytes.end()};
}

} // namespace

// These stand in front of the OpenCL library's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size)
{
    const cl_int result = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (name == CL_DEVICE_COMPILER_AVAILABLE && lacksCompiler)
        *static_cast<cl_bool*>(value) = CL_FALSE;
    return result;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* error)
{
    ++compilations;
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, error);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* waitList, cl_event* event)
{
    ++tasks;
    return REAL(clEnqueueTask)(queue, kernel, waits, waitList, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint waits, const cl_event* waitList,
                              cl_event* event)
{
    ++ranges;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, waitList, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

class TestAocx : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Graph m_small = randomModel(0).graph;
    std::string m_binary;

    [[nodiscard]] std::unique_ptr<Engine> load(const Graph& graph, const std::string& binary) const
    {
        return makeGpuEngine(graph, {.aocxFile = m_scratch.write("kernels.aocx", binary)});
    }

    [[nodiscard]] std::string refusalOf(const std::string& binary) const
    {
        return errorOf([&] { std::ignore = load(m_small, binary); });
    }

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("XDG_CACHE_HOME", m_scratch.path("cache").c_str());
        m_binary = compiled(opencl::sourceForAocx(m_small));
    }

    void cleanup() { lacksCompiler = false; }

    void runsTasksOnADeviceWithoutACompiler()
    {
        lacksCompiler = true;
        VERIFY_CONTAINS(listGpuEngines().at(0).reason, "no compiler, so it needs --aocx");
        VERIFY_CONTAINS(errorOf([&] { makeGpuEngine(m_small); }), "no compiler, so it needs --aocx");

        compilations = tasks = ranges = 0;
        QCOMPARE(differenceFromReference(*load(m_small, m_binary), m_small), "");
        QCOMPARE(compilations, 0);
        QCOMPARE(ranges, 0);
        QVERIFY(tasks > 0);
    }

    void randomGraphsEqualTheReference()
    {
        for (unsigned seed = 1; seed <= (qEnvironmentVariableIsSet("WEEDSCOPE_FULL_TEST") ? 150 : 8); ++seed) {
            const Graph graph = randomModel(seed).graph;
            const std::string difference = differenceFromReference(
                *makeGpuEngine(graph, {.cacheFolder = {}, .tuning = opencl::taskTuning}), graph);
            QVERIFY2(difference.empty(), ("seed " + std::to_string(seed) + ": " + difference).c_str());
        }
    }

    void awkwardGraphEqualsTheReference()
    {
        const Graph graph = awkwardGraph();
        const std::string source = opencl::sourceForAocx(graph);
        VERIFY_CONTAINS(source, "#define KEEPS_WEIGHTS 0");
        VERIFY_CONTAINS(source, "#define KEEPS_WEIGHTS 1");
        // What only the SDK would compile, in the oldest language that PoCL has, but for the attribute that it lacks.
        const std::string binary =
            compiled(source, "-w -cl-std=CL1.1 -DINTELFPGA_CL -Dmax_global_work_dim(n)=reqd_work_group_size(1,1,1)");
        QCOMPARE(differenceFromReference(*load(graph, binary), graph), "");
    }

    void takesOtherWeightsButNoOtherShapes()
    {
        Graph graph = awkwardGraph();
        const std::string source = opencl::sourceForAocx(graph);
        std::ranges::reverse(graph.layers[0].weights);
        QVERIFY(opencl::sourceForAocx(graph) == source);

        Graph shifted = m_small;
        ++shifted.layers.back().stage.shift;
        for (const Graph& other : {graph, shifted})
            VERIFY_CONTAINS(errorOf([&] { std::ignore = load(other, m_binary); }),
                            "kernels.aocx: it was made from another model or by another version");
    }

    void refusesADamagedFile()
    {
        const std::string elf = readFile("/proc/self/exe", 1024 * mebibyte);
        for (const std::string& whole : {m_binary, elf})
            for (const std::size_t size : {std::size_t{0}, std::size_t{30}, whole.size() / 2, whole.size() - 1})
                VERIFY_CONTAINS(refusalOf(whole.substr(0, size)), "kernels.aocx: it is damaged or cut short");
        VERIFY_CONTAINS(refusalOf(opencl::sourceForAocx(m_small)), "compile it with aoc first");
        VERIFY_CONTAINS(errorOf([&] { makeGpuEngine(m_small, {.aocxFile = m_scratch.path("absent.aocx")}); }),
                        "absent.aocx: ");
    }

    void refusesAnotherDevicesBinary()
    {
        // PoCL names the device in the bytes after its magic word.
        std::string foreign = m_binary;
        foreign[8] ^= 1;
        for (const std::string& binary : {foreign, readFile("/proc/self/exe", 1024 * mebibyte)}) {
            const std::string refusal = refusalOf(binary);
            VERIFY_CONTAINS(refusal, "kernels.aocx: it is damaged, or was not compiled for ");
            VERIFY_CONTAINS(refusal, "CL_INVALID_BINARY");
        }
    }

    void refusesWrongScores()
    {
        std::string source = opencl::sourceForAocx(m_small);
        const std::string store = "= lanes[lane];\n#else";
        source.replace(source.rfind(store), 1, "= 1 +");
        VERIFY_CONTAINS(refusalOf(compiled(source)), "kernels.aocx: its scores differ from the reference's");
    }

    void commandsTakeTheBundledModelThrough()
    {
        const fs::path source = m_scratch.path("deepweeds.cl");
        QCOMPARE(run({"model", "kernels", "--out", source, "--format", "json"}).json()["file"].get<std::string>(),
                 source.string());
        const std::string aocx = m_scratch.write("deepweeds.aocx", compiled(readFile(source, mebibyte)));

        // With a cache of their own, so that all they have is the file.
        qputenv("XDG_CACHE_HOME", m_scratch.path("board").c_str());
        const Finished checked = run({"check", "--engine", "gpu", "--aocx", aocx});
        QVERIFY2(checked.code == 0, checked.err.c_str());
        VERIFY_CONTAINS(checked.out, "equals the reference");
        const Finished timed = run({"bench", "--engine", "cpu", "--engine", "gpu", "--aocx", aocx, "--batch", "1",
                                    "--seconds", "0.05", "--format", "json"});
        QVERIFY2(timed.code == 0, timed.err.c_str());
        QCOMPARE(timed.json()["results"].size(), 2);
        QVERIFY(!fs::exists(m_scratch.path("board/weedscope/opencl")));
    }

    void commandsRefuseMistakes()
    {
        const std::string aocx = m_scratch.write("small.aocx", m_binary);
        const auto refusalTo = [](const std::vector<std::string>& arguments) {
            const Finished finished = run(arguments);
            return finished.code == 2 ? finished.err : "exit " + std::to_string(finished.code);
        };
        for (const char* command : {"check", "bench"})
            VERIFY_CONTAINS(refusalTo({command, "--aocx", aocx}), "--aocx is only for an OpenCL device");
        VERIFY_CONTAINS(refusalTo({"--aocx", aocx}), "--aocx is only for an OpenCL device");
        VERIFY_CONTAINS(refusalTo({"check", "--engine", "gpu", "--aocx", aocx}), "made from another model");
        VERIFY_CONTAINS(refusalTo({"model", "kernels", "--out", aocx}), "must end in .cl");
        QVERIFY(readFile(aocx, 100 * mebibyte) == m_binary);
    }
};

QTEST_APPLESS_MAIN(TestAocx)
#include "tst_aocx.moc"
