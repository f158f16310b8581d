#include "app/commands/commands.h"
#include "app/console/console.h"
#include "engine/power/meter.h"
#include "engine/video/cameras.h"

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
    Json cameras = Json::array();
    std::vector<Cells> cameraRows = {{"Camera", "Name", "Node", "Available"}};
    for (const CameraListing& camera : listCameras()) {
        cameras.push_back({{"id", camera.id},
                           {"name", camera.name},
                           {"node", camera.node},
                           {"available", camera.reason.empty()},
                           {"reason", camera.reason}});
        cameraRows.push_back({camera.id, camera.name, camera.node, availability(camera.reason)});
    }
    if (options.format == Format::Json)
        print(jsonText({{"engines", engines}, {"meters", meters}, {"cameras", cameras}}) + '\n');
    else if (options.format == Format::Csv)
        print(csvText(engines));
    else
        print(tableText(engineRows) + '\n' + tableText(meterRows) + '\n' +
              (cameras.empty() ? "No camera is plugged in.\n" : tableText(cameraRows)));
    return AllDone;
}

} // namespace weedscope::commands
