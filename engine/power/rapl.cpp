#include "engine/power/sysfs.h"

#include <fmt/core.h>

#include <algorithm>

namespace weedscope {
namespace {

using Zone = std::filesystem::path;

constexpr double tickSeconds = 0.001;

std::string zoneName(const Zone& zone)
{
    return sysfs::text(zone / "name");
}

std::optional<double> joulesOf(const Zone& zone)
{
    return sysfs::number(zone / "energy_uj", 1e-6);
}

// The dies of an Intel package have a counter each, while AMD's all show the package's. A mirror, read between two
// reads of the original, lies between them.
bool repeats(const Zone& zone, const Zone& original)
{
    const std::string name = zoneName(zone);
    const std::string originalName = zoneName(original);
    if (name == originalName)
        return true;
    const std::size_t die = name.find("-die-");
    if (die == std::string::npos || !originalName.starts_with(name.substr(0, die + 1)))
        return false;
    const std::optional<double> before = joulesOf(original);
    const std::optional<double> between = joulesOf(zone);
    return before && before <= between && between <= joulesOf(original);
}

Sensor sensorOf(const std::string& id, const std::string& name, const char* scope, const std::vector<Zone>& zones)
{
    Sensor sensor{{id, name, scope, {}, tickSeconds}, Sensor::Covers::Processor};
    for (const Zone& zone : zones) {
        sensor.counters.push_back(
            {sysfs::probe(zone / "energy_uj", 1e-6), sysfs::number(zone / "max_energy_range_uj", 1e-6)});
        // The kernel hides the counters because they leak secrets, so the remedy opens them to one group only.
        if (!joulesOf(zone))
            sensor.listing.reason = fmt::format(
                "RAPL's counters cannot be read, as Linux keeps them for root; until the next boot, allow your group "
                "with `sudo chgrp $(id -g) {0} && sudo chmod g+r {0}`",
                (zone.parent_path() / "intel-rapl*/energy_uj").string());
    }
    return sensor;
}

} // namespace

std::vector<Sensor> raplSensors(const std::filesystem::path& sysfs)
{
    // intel-rapl-mmio repeats a package, so it comes last and counts only where it is alone.
    std::vector<Zone> zones = sysfs::entries(sysfs / "class/powercap", "intel-rapl:");
    std::ranges::copy(sysfs::entries(sysfs / "class/powercap", "intel-rapl-mmio:"), std::back_inserter(zones));

    std::vector<Zone> packages;
    for (const Zone& zone : zones)
        if (zoneName(zone).starts_with("package-") &&
            std::ranges::none_of(packages, [&](const Zone& package) { return repeats(zone, package); }))
            packages.push_back(zone);

    // Of the zones under a package, core and uncore are part of it; only dram is extra.
    std::vector<Zone> counted = packages;
    for (const Zone& package : packages)
        for (const Zone& zone : zones)
            if (zone.native().starts_with(package.native() + ':') && zoneName(zone) == "dram" && joulesOf(zone))
                counted.push_back(zone);

    std::vector<Sensor> sensors;
    if (!packages.empty())
        sensors.push_back(sensorOf("rapl", counted == packages ? "RAPL (processor)" : "RAPL (processor and memory)",
                                   "chip", counted));
    // Second, because what psys includes besides the packages is up to the firmware.
    if (const auto platform = std::ranges::find(zones, "psys", zoneName); platform != zones.end())
        sensors.push_back(sensorOf(packages.empty() ? "rapl" : "rapl:psys", "RAPL (platform)", "board", {*platform}));
    if (sensors.empty())
        sensors.push_back({{"rapl", "RAPL", "chip",
                            "no RAPL counters; on an Intel or AMD processor outside a virtual machine, try `sudo "
                            "modprobe intel_rapl_msr`"}});
    return sensors;
}

} // namespace weedscope
