#include "app/commands/model_export.h"

#include "app/console/console.h"
#include "engine/remote/triton_export.h"

#include <nlohmann/json.hpp>

namespace weedscope::commands {

int modelExport(const Options& options)
{
    using namespace console;
    if (options.out.empty())
        throw Error("--triton needs a folder");
    Json files;
    std::string lines;
    for (const std::filesystem::path& file : remote::exportForTriton(openModel(options.model), options.out)) {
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
