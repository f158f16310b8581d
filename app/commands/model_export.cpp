#include "app/commands/model_export.h"

#include "app/console/console.h"
#include "engine/core/files.h"
#include "engine/model/float_network.h"
#include "engine/model/qonnx.h"
#include "engine/remote/triton_export.h"

#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

Paths exportQonnx(const ModelFile& file, const std::filesystem::path& out)
{
    requireIntegerModel(file, "exported");
    if (std::error_code absent; std::filesystem::equivalent(file.path, out, absent))
        throw FileError(out, "this is the model itself; choose another name");
    std::string bytes;
    try {
        bytes = toQonnx(file.model);
    } catch (const Error& error) {
        throw FileError(file.path, std::string("QONNX cannot express ") + error.what());
    }
    replaceFile(out, bytes);
    return {out};
}

} // namespace

int modelExport(const Options& options)
{
    using namespace console;
    const bool isQonnx = options.kind == "qonnx";
    if (options.out.empty())
        throw Error(isQonnx ? "--qonnx needs a file" : "--triton needs a folder");
    const ModelFile model = openModel(options.model, options.normalisation);
    Json files;
    std::string lines;
    for (const std::filesystem::path& file :
         isQonnx ? exportQonnx(model, options.out) : remote::exportForTriton(model, options.out)) {
        files.push_back({{"file", file.string()}});
        lines += printable(file.string()) + '\n';
    }
    if (options.format == Format::Json)
        print(jsonText({{"files", files}}) + '\n');
    else
        print(options.format == Format::Csv ? csvText(files) : lines);
    return AllDone;
}

} // namespace weedscope::commands
