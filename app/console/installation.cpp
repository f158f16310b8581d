#include "app/console/installation.h"

#include "engine/core/error.h"
#include "engine/model/library.h"
#include "engine/model/loading.h"

#include <fmt/format.h>

namespace weedscope {
namespace {

std::filesystem::path fileOf(const std::string& nameOrFile)
{
    std::vector<std::string> names;
    for (const NamedModel& model : namedModels())
        if (names.emplace_back(model.name) == nameOrFile)
            return model.file;
    if (std::error_code absent; !std::filesystem::exists(nameOrFile, absent))
        throw FileError(nameOrFile, fmt::format("there is no such model file, and the models with names are: {}",
                                                fmt::join(names, ", ")));
    return nameOrFile;
}

} // namespace

ModelFile openModel(const std::string& nameOrFile, const std::string& normalisation)
{
    return loadModel(fileOf(nameOrFile), normalisation);
}

} // namespace weedscope
