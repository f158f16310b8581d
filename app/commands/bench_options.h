#pragma once

#include "app/commands/commands.h"
#include "app/console/arguments.h"

namespace weedscope::commands {

void addBenchOptions(CLI::App& command, Options& options);
void addCompareOptions(CLI::App& command, Options& options);

} // namespace weedscope::commands
