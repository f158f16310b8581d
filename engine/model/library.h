#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The models that can be asked for by name.
namespace weedscope {

struct NamedModel {
    std::string name;
    std::filesystem::path file;
    bool isBundled = false;
};

/// share/weedscope, found from where the running program is.
std::filesystem::path resourceFolder();

/// weedscope/models in $XDG_DATA_HOME or ~/.local/share; empty if neither is known.
std::filesystem::path userModelFolder();

/// The bundled ones and then the user's, each in order of name. No file is read.
std::vector<NamedModel> namedModels();

} // namespace weedscope
