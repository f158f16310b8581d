#include "engine/model/library.h"

#include "engine/core/files.h"

#include <algorithm>
#include <cstdlib>

namespace weedscope {

namespace fs = std::filesystem;

fs::path resourceFolder()
{
    return programFolder().parent_path() / "share/weedscope";
}

fs::path userModelFolder()
{
    if (const char* data = std::getenv("XDG_DATA_HOME"); data && *data == '/')
        return fs::path(data) / "weedscope/models";
    if (const char* home = std::getenv("HOME"); home && *home == '/')
        return fs::path(home) / ".local/share/weedscope/models";
    return {};
}

std::vector<NamedModel> namedModels()
{
    std::vector<NamedModel> models;
    for (const bool isBundled : {true, false}) {
        const auto first = std::ssize(models);
        std::error_code absent;
        for (const fs::directory_entry& entry :
             fs::directory_iterator(isBundled ? resourceFolder() / "models" : userModelFolder(), absent)) {
            const fs::path& file = entry.path();
            // A bundled model keeps its name, whatever the user's folder holds.
            const std::string name = file.stem();
            if (file.extension() == ".onnx" && !name.starts_with('.') &&
                std::ranges::count(models, name, &NamedModel::name) == 0)
                models.push_back({name, file, isBundled});
        }
        std::ranges::sort(models.begin() + first, models.end(), {}, &NamedModel::name);
    }
    return models;
}

} // namespace weedscope
