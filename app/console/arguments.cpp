#include "app/console/arguments.h"

#include "app/console/console.h"
#include "engine/core/error.h"
#include "engine/model/normalisation.h"

namespace weedscope::console {

void addFormatOption(CLI::App& command, Format& format)
{
    static const std::map<std::string, Format> formats = {
        {"table", Format::Table}, {"csv", Format::Csv}, {"json", Format::Json}};
    command
        .add_option_function<std::string>(
            "--format", [&format](const std::string& name) { format = formats.at(name); },
            "table (the default), csv or json")
        ->transform(CLI::IsMember(formats, CLI::ignore_case))
        ->option_text("FORMAT");
}

void addThreadsOption(CLI::App& command, int& threads)
{
    command.add_option("--threads", threads, "Use at most N threads (default: every core)")
        ->check(CLI::Range(1, 4096))
        ->option_text("N");
}

void addImagesOption(CLI::App& command, std::string& folder)
{
    command.add_option("--images", folder, "The folder of the CSV's photos (default: beside it)")->option_text("DIR");
}

void addModelOption(CLI::App& command, std::string& model)
{
    command.add_option("--model", model, "A model's name, or an ONNX file (default: " + model + ")")
        ->option_text("MODEL");
}

void addNormaliseOption(CLI::App& command, std::string& normalisation)
{
    const auto fault = [](const std::string& text) -> std::string {
        try {
            std::ignore = Normalisation::parse(text);
            return {};
        } catch (const Error& error) {
            return error.what();
        }
    };
    command
        .add_option("--normalise,--normalize", normalisation,
                    std::string("How a network from elsewhere scales pixels: ") + normalisationChoices)
        ->check(fault)
        ->option_text("SCALING");
}

void addEngineFileOptions(CLI::App& command, EngineOptions& options)
{
    const auto add = [&](const char* name, std::filesystem::path& file, const char* help) {
        command.add_option_function<std::string>(
                   name, [&file](const std::string& path) { file = path; }, help)
            ->option_text("FILE");
    };
    add("--token-file", options.tokenFile, "For a server that asks for a token");
    add("--trust", options.certificateFile, "For https: the server's own certificate, or its authority's");
    add("--aocx", options.aocxFile, "For gpu: load this program, from Intel's FPGA SDK for OpenCL");
}

void addExamples(CLI::App& command, const std::vector<std::string>& examples)
{
    std::string text = "Examples:";
    for (const std::string& example : examples)
        text += "\n  " + example;
    command.footer(text);
}

std::optional<int> parse(CLI::App& program, int argc, char** argv)
{
    program.set_version_flag("--version", program.get_name() + " " WEEDSCOPE_VERSION);
    try {
        program.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? AllDone : NothingDone;
    }
}

} // namespace weedscope::console
