#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "storage/export/weedcoco.h"
#include "storage/export/weedcoco_facts.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {

int exportProject(const Options& options)
{
    const OpenProject open(options);
    if (std::error_code absent; std::filesystem::equivalent(options.context, options.out, absent))
        throw FileError(options.out, "the export would be written over its own context");
    const std::string facts =
        options.context.empty() ? open.project.setting(weedCocoSetting) : readWeedCocoFacts(options.context);
    const ui::Exported exported = runExport(open.project, open.survey,
                                            {options.kind, options.out, open.filter, open.mapSettings(options.map),
                                             static_cast<ui::MapMode>(options.map.mode), options.map.days, facts,
                                             options.title, options.photosPerSpecies},
                                            options.kind == "pdf" && !options.withoutComparison);
    printOutcome(
        options.format, {{"out", options.out}, {"kind", options.kind}, {"records", exported.records}},
        exported.failures,
        fmt::format("Wrote {} ({} record{}).", options.out, exported.records, exported.records == 1 ? "" : "s"));
    return exported.failures.empty() ? console::AllDone : console::SomeFailed;
}

} // namespace weedscope::commands
