#pragma once

#include "ui/session/bench_jobs.h"

namespace weedscope {

/// Measures each model on each engine. Throws Error if the project or the labels cannot be had, and Cancelled, which
/// keeps what has been measured.
void runBench(const ui::BenchRequest& request, const ui::BenchListener& listener, const Progress& progress);

} // namespace weedscope
