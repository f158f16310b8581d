#pragma once

#include "app/console/table.h"
#include "engine/engines/engine_options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

// The options that the three programs share.
namespace weedscope::console {

void addFormatOption(CLI::App& command, Format& format);
/// Left at 0 for every core.
void addThreadsOption(CLI::App& command, int& threads);
void addImagesOption(CLI::App& command, std::string& folder);
void addModelOption(CLI::App& command, std::string& model);
void addNormaliseOption(CLI::App& command, std::string& normalisation);
void addEngineFileOptions(CLI::App& command, EngineOptions& options);
void addExamples(CLI::App& command, const std::vector<std::string>& examples);

/// The exit code, if the program is to stop here: after help, or a mistake in the arguments.
std::optional<int> parse(CLI::App& program, int argc, char** argv);

} // namespace weedscope::console
