#pragma once

#include "engine/finder/finder_settings.h"
#include "storage/project/records.h"

namespace weedscope {

/// Writes each photo's mask at its size, as NAME_mask.png in the folder. Returns those that could not be done.
std::vector<Failure> writeMasks(const Paths& photos, const FinderSettings& settings,
                                const std::filesystem::path& folder);

} // namespace weedscope
