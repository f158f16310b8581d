#include "app/commands/bench_output.h"
#include "app/commands/open_project.h"
#include "app/commands/painting.h"
#include "app/console/console.h"
#include "engine/bench/published.h"
#include "storage/bench/benches.h"
#include "storage/bench/wall_power.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

std::vector<Failure> merge(const Project& project, const std::vector<std::string>& others)
{
    std::vector<Failure> failures;
    for (const std::string& other : others) {
        try {
            const Merged merged = mergeBenches(project, other);
            message(fmt::format("{}: results added: {}; here already: {}", other, merged.added, merged.known));
        } catch (const FileError& error) {
            report(failures.emplace_back(error.file(), error.reason()));
        }
    }
    return failures;
}

template <class T> bool allows(const std::vector<T>& chosen, const T& value)
{
    return chosen.empty() || std::ranges::find(chosen, value) != chosen.end();
}

Measurements narrowed(const Project& project, Measurements measurements, const CompareOptions& options)
{
    if (measurements.empty())
        throw FileError(project.file(), "it has no bench results; 'weedscope bench --project' makes them");

    std::erase_if(measurements, [&](const Measurement& each) {
        return !allows(options.engines, each.engine) || !allows(options.models, each.model) ||
               !allows(options.machines, each.machine) || !allows(options.batches, each.batch) ||
               (each.threads > 0 && !allows(options.threads, each.threads));
    });
    if (measurements.empty())
        throw FileError(project.file(), "none of its bench results passes the filter");
    return measurements;
}

Measurements chosen(const Project& project, const CompareOptions& options)
{
    return narrowed(project, measurementsOf(project, options.bench), options);
}

void addWallPower(const Project& project, const Options& options)
{
    const CompareOptions& compare = options.compare;
    if (compare.watts) {
        const Measurements measurements = chosen(project, compare);
        enterPower(project, measurements, enteredPower(*compare.watts, compare.idleWatts));
        message(fmt::format("results that got these watts: {}{}", measurements.size(),
                            measurements.size() > 1 ? "; --batch and --threads choose fewer" : ""));
    }
    if (compare.wallLog.empty())
        return;
    const Logged logged = importWallLog(
        project, compare.bench == 0 ? narrowed(project, allMeasurementsOf(project), compare) : chosen(project, compare),
        compare.wallLog, {{}, options.utcOffset, compare.logStart});
    message(fmt::format("{}: results that got their watts from it: {}", compare.wallLog, logged.measurements));
    std::ranges::for_each(logged.messages, message);
}

} // namespace

int compare(const Options& options)
{
    const CompareOptions& compare = options.compare;
    const std::string kind =
        options.out.empty() ? "" : ui::comparisonKindFor(options.out, compare.kind, compare.plotChosen);
    const Project project(options.project, std::ranges::any_of(compare.merge, isThere) ? Project::Mode::CreateIfNew
                                                                                       : Project::Mode::MustExist);
    const std::vector<Failure> failures = merge(project, compare.merge);
    if (!failures.empty() && failures.size() == compare.merge.size())
        return NothingDone;
    if (compare.remove) {
        const std::size_t results = measurementsOf(project, compare.bench).size();
        edit(project, [&] { removeBench(project, compare.bench); });
        printOutcome(options.format, {{"removed", results}}, failures, fmt::format("Removed bench {}.", compare.bench));
        return exitCodeFor(1, failures.size());
    }
    addWallPower(project, options);
    Measurements shown = chosen(project, compare);
    for (const Measurement& published : compare.published ? publishedMeasurements() : Measurements())
        if (allows(compare.batches, published.batch))
            shown.push_back(published);
    if (compare.chart.batch > 0 && std::ranges::count(shown, compare.chart.batch, &Measurement::batch) == 0)
        throw Error(fmt::format("nothing was measured at batch {}", compare.chart.batch));
    const Comparison comparison = comparisonOf(shown);
    if (options.out.empty()) {
        printComparison(options.format, comparison, jsonOf(failures));
    } else {
        ui::ComparisonExport request{comparison, kind, options.out, compare.chart};
        std::optional<Painting> painting;
        if (request.isPainted())
            painting.emplace();
        withProgress("Exporting", [&](const Progress& progress) { ui::prepare(request)(project, progress); });
        printOutcome(options.format, {{"out", options.out}, {"kind", request.kind}}, failures,
                     fmt::format("Wrote {}.", options.out));
    }
    return exitCodeFor(1, failures.size());
}

} // namespace weedscope::commands
