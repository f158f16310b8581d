#include "app/console/arguments.h"
#include "app/console/console.h"
#include "app/console/installation.h"
#include "app/console/thread_limit.h"
#include "engine/bench/check.h"
#include "engine/engines/registry.h"
#include "engine/model/float_network.h"
#include "engine/opencl/aocx.h"
#include "engine/remote/server/daemon.h"
#include "engine/remote/token.h"

#include <fmt/core.h>

#include <csignal>

namespace weedscope {
namespace {

struct BoardOptions {
    bool check = false;
    std::string model = defaultModel;
    std::string normalisation;
    std::string engine = defaultEngine;
    EngineOptions engineOptions;
    int threads = 0;
    std::string listen = remote::HttpOptions().listen.text();
    std::string tokenFile;
    std::string certificateFile;
    std::string keyFile;
    std::string meter;
};

ModelFile modelOf(const BoardOptions& options)
{
    ModelFile file = openModel(options.model, options.normalisation);
    requireIntegerModel(file, "served");
    return file;
}

int check(const BoardOptions& options)
{
    const ModelFile file = modelOf(options);
    Check check(file.model.graph);
    check.addMadeUpPictures(*openEngine(options.engine, file, options.engineOptions), file.model.graph);
    console::print(console::printable(check.verdict()) + '\n');
    return check.difference ? console::SomeFailed : console::AllDone;
}

int serve(const BoardOptions& options)
{
    // Blocked before any thread starts, so that they reach only the wait below.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);

    const ModelFile model = modelOf(options);
    const remote::HttpOptions http{remote::HostAndPort::parse(options.listen), remote::readToken(options.tokenFile),
                                   options.certificateFile, options.keyFile};
    const remote::Daemon daemon(
        model, [&](const ModelFile& file) { return openEngine(options.engine, file, options.engineOptions); },
        {http, options.meter, WEEDSCOPE_VERSION});
    console::message(fmt::format("serving {} on {}", model.name(), daemon.device().name));
    if (!http.listen.isLoopback() && http.certificateFile.empty())
        console::message("without --certificate, the token and the pictures cross the network unencrypted");
    console::print(daemon.address().text() + '\n');
    int ending = 0;
    sigwait(&endings, &ending);
    return console::AllDone;
}

void addOptions(CLI::App& program, BoardOptions& options)
{
    const auto add = [&](const char* name, std::string& value, const char* kind, const std::string& help) {
        return program.add_option(name, value, help)->option_text(kind);
    };
    add("--engine", options.engine, "ENGINE", "cpu (the default), gpu[:N], fpga or fpga-sim");
    console::addModelOption(program, options.model);
    console::addNormaliseOption(program, options.normalisation);
    add("--listen", options.listen, "HOST:PORT", "Port 0 takes a free one (default: " + options.listen + ")");
    add("--token-file", options.tokenFile, "FILE",
        "Ask clients for this token; needed beyond loopback, and for uploads");
    CLI::Option* certificate = add("--certificate", options.certificateFile, "FILE", "Serve https with this, in PEM");
    add("--key", options.keyFile, "FILE", "The certificate's private key")->needs(certificate);
    certificate->needs("--key");
    add("--meter", options.meter, "ID", "The power sensor to report (default: the one that covers the device)");
    program
        .add_option_function<std::string>(
            "--aocx", [&](const std::string& file) { options.engineOptions.aocxFile = file; },
            "For gpu: load this program, from Intel's FPGA SDK for OpenCL")
        ->option_text("FILE");
    console::addThreadsOption(program, options.threads);
    program.add_flag("--check", options.check, "Serve nothing: compare the engine with the reference");
    console::addExamples(program, {"weedscope-board --engine fpga-sim",
                                   "weedscope-board --engine fpga --listen 0.0.0.0:8000 --token-file token",
                                   "weedscope-board --check --model mine.onnx"});
}

} // namespace
} // namespace weedscope

int main(int argc, char** argv)
{
    using namespace weedscope;
    return console::run([&] {
        BoardOptions options;
        CLI::App program("Serves an engine by the Open Inference Protocol, and prints its address.", "weedscope-board");
        addOptions(program, options);
        if (const std::optional<int> code = console::parse(program, argc, argv))
            return *code;
        opencl::refuseUnusedAocx({options.engine}, options.engineOptions);
        const ThreadLimit limit(options.threads);
        return options.check ? check(options) : serve(options);
    });
}
