#pragma once

#include "app/commands/commands.h"
#include "app/console/arguments.h"
#include "ui/session/watch_request.h"

namespace weedscope::commands {

/// Those that no other command has. They go into the request.
void addWatchOptions(CLI::App& command, ui::WatchRequest& request);

/// The sources, the model, the engine and the project come from the options.
int watchSources(const Options& options, ui::WatchRequest request);

} // namespace weedscope::commands
