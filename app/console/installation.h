#pragma once

#include "engine/model/model.h"

// What is installed with the programs, found from where the running one is.
namespace weedscope {

inline constexpr const char* defaultModel = "deepweeds";

/// Loads a bundled model or one of the user's by its name, or a file. The normalisation is as in RunChoice. Throws
/// FileError.
ModelFile openModel(const std::string& nameOrFile, const std::string& normalisation = {});

} // namespace weedscope
