#include "app/commands/open_project.h"

#include "app/commands/interruption.h"
#include "app/commands/painting.h"
#include "app/console/console.h"
#include "app/jobs/export_job.h"
#include "engine/remote/client/caller.h"
#include "storage/survey/summary.h"
#include "ui/report/comparison_section.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {

using namespace console;

OpenProject::OpenProject(const Options& options)
    : project(options.project)
    , survey(project, options.which.runs)
    , filter(options.which.filter)
{
    if (options.which.threshold)
        survey.setThreshold(*options.which.threshold);
    filter.species = speciesNamed(options.which.species);
    if (const std::filesystem::path folder = options.which.folder; !folder.empty()) {
        filter.scope.folder = settledPath((isThere(folder) ? folder : survey.root() / folder) / "");
        if (select(survey, {{filter.scope.folder}}).empty())
            throw FileError(folder, "the project has no photos in this folder");
    }
    if (const std::int64_t hidden = reviewsOutOfSight(project, survey); hidden > 0)
        message(fmt::format("reviews made before the tiles changed: {}; they are kept, and count only with the --run "
                            "that they were made on",
                            hidden));
}

std::vector<SpeciesId> OpenProject::speciesNamed(const std::vector<std::string>& names) const
{
    std::vector<SpeciesId> found;
    for (const std::string& name : names) {
        if (found.emplace_back(survey.findSpecies(name)) != noSpecies)
            continue;
        std::vector<std::string> known;
        for (const SpeciesId each : listedSpecies(survey))
            known.push_back(survey.nameOf(each));
        throw FileError(project.file(), fmt::format("it has no species '{}', only {}", name, fmt::join(known, ", ")));
    }
    return found;
}

MapSettings OpenProject::mapSettings(const MapOptions& options) const
{
    MapSettings settings = mapSettingsOf(project, survey);
    settings.boundary = options.boundary.value_or(settings.boundary);
    settings.backdrop = options.backdrop.value_or(settings.backdrop);
    settings.plan.cellMetres = options.cell.value_or(settings.plan.cellMetres);
    settings.plan.bufferMetres = options.buffer.value_or(settings.plan.bufferMetres);
    if (!options.spray.empty())
        settings.plan.species = speciesNamed(options.spray);
    settings.planned |= options.cell || options.buffer || !options.spray.empty();
    return settings;
}

void withProgress(const std::string& label, const std::function<void(const Progress&)>& work)
{
    const Interruption interruption;
    // A wait for a server reports no progress.
    const remote::CallerScope caller({interruption.stop(), message});
    ProgressBar bar(label, 0);
    work({[&](std::size_t done, std::size_t total) {
        if (Interruption::happened())
            throw Cancelled();
        bar.show(done, total);
    }});
}

ui::Exported runExport(const Project& project, const Survey& survey, ui::ExportRequest request, bool withComparison)
{
    std::optional<Painting> painting;
    if (isPainted(request.kind))
        painting.emplace();
    if (withComparison)
        request.comparison = ui::comparisonSectionOf(project);
    ui::Exported exported;
    withProgress("Exporting",
                 [&](const Progress& progress) { exported = exportSurvey(project, survey, request, progress); });
    std::ranges::for_each(exported.failures, report);
    std::ranges::for_each(exported.messages, message);
    return exported;
}

void printOutcome(Format format, Json counts, const std::vector<Failure>& failures, const std::string& sentence)
{
    if (format == Format::Json) {
        counts["failed"] = jsonOf(failures);
        print(jsonText(counts) + '\n');
    } else {
        print(format == Format::Csv ? csvText(Json::array({counts})) : printable(sentence) + '\n');
    }
}

} // namespace weedscope::commands
