// Cross-compiled for AArch64 and for a Cortex-A9, and run under QEMU, where there is no Qt and no oneTBB.
#include "engine/core/error.h"
#include "engine/cpu/runner.h"
#include "engine/model/validation.h"
#include "engine/reference/reference_engine.h"
#include "tests/support/random_graph.h"

#include <fmt/core.h>

using namespace weedscope;

namespace {

// A small valid graph, whose long stride asks for a plane of 2.5 GiB. Compiling does not allocate it.
bool refusesHugePlane(const cpu::Kernels& kernels)
{
    constexpr int channels = 256;
    Graph graph{{1, limits::side, 3}, {}};
    Layer layer;
    layer.operation = Operation::Int8Convolution;
    layer.inputs = {0};
    layer.weights.assign(std::size_t{3} * channels, 1);
    layer.stage = OutputStage::identity(channels);
    layer.inputs = {graph.add(layer)};
    layer.operation = Operation::BinaryConvolution;
    layer.window = {1, 1, limits::side, limits::side};
    layer.weights.resize(channels);
    layer.thresholds.resize(channels);
    layer.stage = OutputStage::identity(1);
    graph.add(layer);
    validate(graph);
    try {
        cpu::compile(graph, kernels);
        return false;
    } catch (const Error&) {
        return true;
    }
}

} // namespace

int main()
try {
    constexpr unsigned graphs = 150;
    const cpu::Kernels kernels = cpu::bestKernels();
    if (refusesHugePlane(kernels) != (sizeof(void*) == 4))
        throw std::runtime_error("a huge plane must be refused with 32-bit pointers, and only then");
    for (unsigned seed = 0; seed < graphs; ++seed) {
        const Graph graph = test::randomModel(seed).graph;
        const std::vector<std::uint8_t> pixels = test::testPictures(graph.input);
        const cpu::Program program = cpu::compile(graph, kernels);
        cpu::Runner runner(&program);
        std::vector<std::int32_t> scores(graph.scoreCount());
        for (std::size_t at = 0; at < pixels.size(); at += graph.input.size()) {
            runner.classify(&pixels[at], scores.data());
            if (scores != referenceTensors(graph, std::span(pixels).subspan(at, graph.input.size())).back())
                throw std::runtime_error(fmt::format("seed {} differs{}", seed, test::describe(graph)));
        }
    }
    fmt::print("{} equals the reference on {} graphs\n", kernels.name, graphs);
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
