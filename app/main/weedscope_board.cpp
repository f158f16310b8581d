#include "app/console/arguments.h"
#include "app/console/console.h"
#include "app/console/installation.h"
#include "engine/core/error.h"
#include "engine/engines/registry.h"
#include "engine/metrics/timing.h"

#include <fmt/core.h>

namespace weedscope {
namespace {

int check(const std::string& model, const std::string& engineId)
{
    constexpr int pictures = 4;
    const ModelFile file = openModel(model);
    const Graph& graph = file.model.graph;
    const std::vector<std::uint8_t> pixels = noisePictures(graph.input, pictures);
    const std::unique_ptr<Engine> engine = openEngine(engineId, graph);
    if (scoresOf(*engine, graph, pixels) != scoresOf(*openEngine("reference", graph), graph, pixels))
        throw Error(fmt::format("{} does not give the reference's scores for {}", engine->device().name, file.name()));
    console::print(fmt::format("{} gives the reference's scores for {}, in {:.3f} ms an image (measured)\n",
                               engine->device().name, console::printable(file.name()),
                               timeEngine(*engine, graph, 1, 0.5).medianMs));
    return console::AllDone;
}

} // namespace
} // namespace weedscope

int main(int argc, char** argv)
{
    using namespace weedscope;
    return console::run([&] {
        std::string model = defaultModel;
        std::string engine = defaultEngine;
        CLI::App program("Runs weedscope's engines on a board that has no Qt and no OpenCV.", "weedscope-board");
        program.add_flag("--check")->description("Compare the engine with the reference, and time it")->required();
        program.add_option("--engine", engine, "cpu (the default) or reference")->option_text("ENGINE");
        console::addModelOption(program, model);
        console::addExamples(program, {"weedscope-board --check --model mine.onnx"});
        const std::optional<int> code = console::parse(program, argc, argv);
        return code ? *code : check(model, engine);
    });
}
