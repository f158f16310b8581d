#include "app/commands/commands.h"
#include "app/console/console.h"
#include "engine/power/meter.h"

#include <nlohmann/json.hpp>

namespace weedscope::commands {

int devices(const Options& options)
{
    using namespace console;
    const auto availability = [](const std::string& reason) { return reason.empty() ? "yes" : "no: " + reason; };
    Json engines;
    std::vector<Cells> engineRows = {{"Engine", "Name", "Available"}};
    for (const EngineListing& engine : listEngines()) {
        engines.push_back(
            {{"id", engine.id}, {"name", engine.name}, {"available", engine.available()}, {"reason", engine.reason}});
        engineRows.push_back({engine.id, engine.name, availability(engine.reason)});
    }
    Json meters;
    std::vector<Cells> meterRows = {{"Power meter", "Name", "Scope", "Available"}};
    for (const MeterListing& meter : listMeters()) {
        meters.push_back({{"id", meter.id},
                          {"name", meter.name},
                          {"scope", meter.scope},
                          {"available", meter.reason.empty()},
                          {"reason", meter.reason}});
        meterRows.push_back({meter.id, meter.name, meter.scope, availability(meter.reason)});
    }
    if (options.format == Format::Json)
        print(jsonText({{"engines", engines}, {"meters", meters}}) + '\n');
    else
        print(options.format == Format::Csv ? csvText(engines) : tableText(engineRows) + '\n' + tableText(meterRows));
    return AllDone;
}

} // namespace weedscope::commands
