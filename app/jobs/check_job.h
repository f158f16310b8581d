#pragma once

#include "ui/session/bench_jobs.h"

namespace weedscope {

/// Stops at the first difference. Throws Error if the engine, the model or any photo at all cannot be had.
ui::Checked runCheck(const ui::CheckRequest& request, const Progress& progress);

} // namespace weedscope
