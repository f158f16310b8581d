#pragma once

#include "app/console/table.h"
#include "storage/bench/comparison.h"

namespace weedscope::commands {

void printComparison(console::Format format, const Comparison& comparison, const console::Json& failures);

} // namespace weedscope::commands
