#pragma once

#include "app/commands/commands.h"
#include "ui/session/jobs.h"

// What the commands on a project share.
namespace weedscope::commands {

struct OpenProject {
    /// Throws Error, also for a species or a run that it lacks.
    explicit OpenProject(const Options& options);

    [[nodiscard]] std::vector<SpeciesId> speciesNamed(const std::vector<std::string>& names) const;
    /// The project's own, with whatever the options change.
    [[nodiscard]] MapSettings mapSettings(const MapOptions& options) const;

    Project project;
    Survey survey;
    Filter filter;
};

/// With a progress bar, and with Ctrl+C cancelling cleanly.
void withProgress(const std::string& label, const std::function<void(const Progress&)>& work);

/// Also reports its failures and messages.
ui::Exported runExport(const Project& project, const Survey& survey, ui::ExportRequest request,
                       bool withComparison = false);

/// Prints the counts, with the failures in JSON, or the sentence.
void printOutcome(console::Format format, console::Json counts, const std::vector<Failure>& failures,
                  const std::string& sentence);

} // namespace weedscope::commands
