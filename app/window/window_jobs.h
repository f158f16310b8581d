#pragma once

#include "ui/session/jobs.h"

namespace weedscope {

/// The jobs that the command line runs, for the window to call. Their `gpu` engine loads `aocxFile`, if there is one.
ui::Jobs windowJobs(const std::filesystem::path& aocxFile = {});

} // namespace weedscope
