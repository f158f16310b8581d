#pragma once

#include "app/commands/commands.h"

namespace weedscope::commands {

int modelList(const Options& options);

} // namespace weedscope::commands
