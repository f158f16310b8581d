#pragma once

#include "engine/model/model.h"

namespace weedscope::remote {

/// Writes a model repository for Triton in `folder`/models, and a KServe manifest beside it. Returns the files.
/// If one is there with other contents, it throws FileError and writes none.
std::vector<std::filesystem::path> exportForTriton(const ModelFile& model, const std::filesystem::path& folder);

} // namespace weedscope::remote
