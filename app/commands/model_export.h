#pragma once

#include "app/commands/commands.h"

namespace weedscope::commands {

/// To the folder `options.out`.
int modelExport(const Options& options);

} // namespace weedscope::commands
