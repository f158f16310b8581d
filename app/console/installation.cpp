#include "app/console/installation.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/loading.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope {
namespace {

namespace fs = std::filesystem;

fs::path modelFolder()
{
    return programFolder().parent_path() / "share/weedscope/models";
}

} // namespace

std::vector<std::string> bundledModels()
{
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(modelFolder(), absent))
        if (entry.path().extension() == ".onnx")
            names.push_back(entry.path().stem());
    std::ranges::sort(names);
    return names;
}

ModelFile openModel(const std::string& nameOrFile, const std::string& normalisation)
{
    const std::vector<std::string> bundled = bundledModels();
    if (std::ranges::find(bundled, nameOrFile) != bundled.end())
        return loadModel(modelFolder() / (nameOrFile + ".onnx"), normalisation);
    if (std::error_code absent; !fs::exists(nameOrFile, absent))
        throw FileError(nameOrFile, fmt::format("there is no such model file, and the bundled models are: {}",
                                                fmt::join(bundled, ", ")));
    return loadModel(nameOrFile, normalisation);
}

} // namespace weedscope
