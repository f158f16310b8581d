#pragma once

#include "app/console/arguments.h"
#include "engine/spray/spray_settings.h"

namespace weedscope::commands {

/// --spray SPECIES, the rig, --spray-log and --mqtt.
void addSprayOptions(CLI::App& command, SpraySettings& settings);

} // namespace weedscope::commands
