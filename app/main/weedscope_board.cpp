#include "app/console/arguments.h"
#include "app/console/console.h"
#include "app/console/installation.h"
#include "engine/bench/check.h"
#include "engine/engines/registry.h"

namespace weedscope {
namespace {

int check(const std::string& model, const std::string& engineId)
{
    const ModelFile file = openModel(model);
    Check check(file.model.graph);
    check.addMadeUpPictures(*openEngine(engineId, file), file.model.graph);
    console::print(console::printable(check.verdict()) + '\n');
    return check.difference ? console::SomeFailed : console::AllDone;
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
        program.add_flag("--check")->description("Compare the engine with the reference")->required();
        program.add_option("--engine", engine, "cpu (the default) or gpu[:N]")->option_text("ENGINE");
        console::addModelOption(program, model);
        console::addExamples(program, {"weedscope-board --check --model mine.onnx"});
        const std::optional<int> code = console::parse(program, argc, argv);
        return code ? *code : check(model, engine);
    });
}
