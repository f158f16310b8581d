#include "engine/spray/spray_settings.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/spray/mqtt_broker.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope {

void checkSpraySettings(const SpraySettings& settings, const std::vector<std::string>& classes)
{
    // Even while off, so that an address with a password in it is never kept.
    if (settings.isOn() ? !settings.mqtt.broker.empty() : settings.mqtt.broker.find('@') != std::string::npos)
        static_cast<void>(MqttBroker(settings.mqtt));
    if (!settings.isOn())
        return;
    for (const std::string& name : settings.species)
        if (std::ranges::find(classes, nameKey(name), nameKey) == classes.end())
            throw Error(fmt::format("cannot spray '{}': the model names only {}", name, fmt::join(classes, ", ")));
    if (settings.nozzleDistanceMm == 0)
        throw Error("spraying needs the distance from the middle of the view to the nozzles");
    const auto check = [](const char* name, double value, SprayLimits limits, const char* unit) {
        if (!limits.holds(value))
            throw Error(
                fmt::format("{} must be from {} to {}{}, and not {}", name, limits.least, limits.most, unit, value));
    };
    if (settings.speedKmh)
        check("the speed", *settings.speedKmh, SpraySettings::speedLimits, " km/h");
    check("the view's width", settings.viewWidthMm, SpraySettings::lengthLimits, " mm");
    check("the view's height", settings.viewHeightMm, SpraySettings::lengthLimits, " mm");
    check("the distance to the nozzles", settings.nozzleDistanceMm, SpraySettings::lengthLimits, " mm");
    check("the number of lanes", settings.lanes, SpraySettings::laneLimits, "");
    check("the margin", settings.marginMm, SpraySettings::marginLimits, " mm");
    check("the delay", settings.delayMs, SpraySettings::delayLimits, " ms");
    check("the age of a stale result", settings.oldestMs, SpraySettings::ageLimits, " ms");
}

} // namespace weedscope
