#include "app/commands/bench_output.h"
#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "app/console/thread_limit.h"
#include "app/jobs/bench_job.h"
#include "engine/model/loading.h"
#include "storage/bench/wall_power.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {

int bench(const Options& options)
{
    using namespace console;
    ui::BenchRequest request = options.bench;
    request.project = options.project;
    request.labels = options.labels;
    request.images = options.images;
    request.options = options.engineOptions;
    // Our own models may be timed beside the others, and take none.
    for (const std::string& model : request.models)
        if (!options.normalisation.empty() && normalisationNeedOf(model) != NormalisationNeed::None)
            request.normalisations[model] = options.normalisation;
    if (std::isnan(request.seconds))
        throw Error("--seconds must be a number");
    if (options.threads > ThreadLimit::current())
        message(fmt::format("this machine has {} threads, so no more are used", ThreadLimit::current()));
    std::optional<Power> entered;
    if (options.compare.watts) {
        if (request.engines.size() > 1)
            throw Error("--watts belongs to one engine; bench each by itself, or enter them afterwards with 'weedscope "
                        "compare'");
        entered = enteredPower(*options.compare.watts, options.compare.idleWatts);
    }

    Measurements measurements;
    Json failures = Json::array();
    bool allRight = true;
    const ui::BenchListener listener{
        [&](const Measurement& measurement) {
            measurements.push_back(measurement);
            allRight &= measurement.equalsReference != false;
        },
        [&](const std::string& engine, const std::string& model, const std::string& reason) {
            message(fmt::format("{} on {}: {}", model, engine, reason));
            failures.push_back({{"engine", engine}, {"model", model}, {"reason", reason}});
        },
        [&](const Failure& failure) {
            report(failure);
            failures.push_back(jsonOf({failure})[0]);
        }};
    try {
        withProgress("Timing", [&](const Progress& progress) { runBench(request, listener, progress); });
    } catch (const Cancelled& cancelled) {
        message(cancelled.what());
        failures.push_back({{"reason", cancelled.what()}});
    }
    if (!allRight)
        message("an engine's scores differ from the reference's; 'weedscope check' names the first value");
    try {
        if (entered) {
            checkOneRealDevice(measurements);
            if (!options.project.empty())
                enterPower(Project(options.project), measurements, *entered);
            for (Measurement& measurement : measurements)
                measurement.power = *entered;
        }
    } catch (const Error& error) {
        message(error.what());
        failures.push_back({{"reason", error.what()}});
    }
    printComparison(options.format, comparisonOf(measurements, options.compare.published && !measurements.empty()),
                    failures);
    return exitCodeFor(measurements.size(), failures.size() + (allRight ? 0 : 1));
}

} // namespace weedscope::commands
