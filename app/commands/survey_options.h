#pragma once

#include "app/commands/commands.h"
#include "app/console/arguments.h"

// The options that several of the commands on a survey share.
namespace weedscope::commands {

/// Unlike CLI::Range, it refuses what is not a number.
CLI::Validator between(double least, double most);

/// Takes one of these words, in any letter case, and passes on its place among them.
CLI::Option* addWordOption(CLI::App& command, const std::string& name, const std::vector<std::string>& words,
                           const std::function<void(int)>& take, const std::string& help);

CLI::Option* addUtcOffsetOption(CLI::App& command, std::optional<int>& seconds, const std::string& help);
/// --tile, --tile-size and --find, which Options::choice() passes on.
void addTileOptions(CLI::App& command, Options& options);
/// The runs, folder, dates and area.
void addScopeOptions(CLI::App& command, FilterOptions& options);
/// The scope, and what was said of the records.
void addFilterOptions(CLI::App& command, FilterOptions& options);
void addLayerOptions(CLI::App& command, MapOptions& options);
void addMapOptions(CLI::App& command, MapOptions& options);

} // namespace weedscope::commands
