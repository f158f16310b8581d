// The OpenCL engine in a process of its own, for Oclgrind and for drivers that are chosen by the environment.
#include "engine/bench/noise.h"
#include "engine/engines/registry.h"
#include "engine/reference/reference_engine.h"
#include "tests/engine/gpu_cases.h"
#include "tests/support/random_graph.h"

#include <fmt/core.h>

using namespace weedscope;

namespace {

std::unique_ptr<Engine> open(const Graph& graph, const opencl::Tuning& tuning)
{
    return makeGpuEngine(graph, {.cacheFolder = {}, .tuning = tuning, .chunkPictures = 3});
}

// Each check returns the device's name.
std::string checkGraph(const Graph& graph, const opencl::Tuning& tuning)
{
    const std::unique_ptr<Engine> engine = open(graph, tuning);
    if (const std::string difference = test::differenceFromReference(*engine, graph); !difference.empty())
        throw std::runtime_error(difference);
    return engine->device().name;
}

std::string checkRandomGraphs(int count, const opencl::Tuning& tuning)
{
    std::string device;
    for (int seed = 0; seed < count; ++seed)
        device = checkGraph(test::randomModel(seed).graph, tuning);
    return device;
}

std::string checkModel(const std::string& file, const opencl::Tuning& tuning)
{
    const Graph graph = loadModel(file).model.graph;
    const std::vector<std::uint8_t> picture = noisePictures(graph.input, 1);
    const std::unique_ptr<Engine> engine = open(graph, tuning);
    if (scoresOf(*engine, graph, picture) != referenceTensors(graph, picture).back())
        throw std::runtime_error("the scores differ");
    return engine->device().name;
}

void listAndOpen(const std::string& id)
{
    for (const EngineListing& engine : listEngines())
        fmt::print("{}|{}|{}\n", engine.id, engine.name, engine.reason);
    fmt::print("opened {}\n", openEngine(id, {{}, {}, test::randomModel(0)})->device().name);
}

} // namespace

// Arguments: open ENGINE; or a tuning, gpu, task or processor, and then random COUNT, model FILE or awkward.
int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.at(0) == "open") {
        listAndOpen(arguments.at(1));
        return 0;
    }
    const opencl::Tuning tuning = arguments.at(0) == "gpu"    ? opencl::gpuTuning
                                  : arguments.at(0) == "task" ? opencl::taskTuning
                                                              : opencl::processorTuning;
    const std::string device = arguments.at(1) == "random"  ? checkRandomGraphs(std::stoi(arguments.at(2)), tuning)
                               : arguments.at(1) == "model" ? checkModel(arguments.at(2), tuning)
                                                            : checkGraph(test::awkwardGraph(), tuning);
    fmt::print("{} equals the reference\n", device);
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
