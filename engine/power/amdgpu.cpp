#include "engine/power/sysfs.h"

#include <fmt/core.h>

#include <algorithm>

namespace weedscope {
namespace {

Sensor sensorOf(const std::filesystem::path& hwmon)
{
    // Only APUs have a northbridge voltage.
    const bool integrated = sysfs::text(hwmon / "in1_label") == "vddnb";
    Sensor sensor{{{}, "amdgpu", integrated ? "chip" : "board", {}, 1},
                  integrated ? Sensor::Covers::IntegratedGpu : Sensor::Covers::Card};
    std::error_code notALink;
    sensor.pciAddress = std::filesystem::read_symlink(hwmon / "device", notALink).filename();
    if (!sensor.pciAddress.empty())
        sensor.listing.name += fmt::format(" ({}{})", sensor.pciAddress, integrated ? ", with the processor" : "");
    sensor.makerWords = {"amd", "radeon", "gfx"};
    sensor.vitals = {sysfs::probe(hwmon / "freq1_input", 1e-6), sysfs::probe(hwmon / "temp1_input", 1e-3)};

    for (const char* file : {"power1_average", "power1_input"})
        if (!sensor.watts && sysfs::number(hwmon / file) > 0)
            sensor.watts = sysfs::probe(hwmon / file, 1e-6);
    if (!sensor.watts)
        sensor.listing.reason = "this AMD GPU does not report its power, or is asleep";
    return sensor;
}

} // namespace

std::vector<Sensor> amdgpuSensors(const std::filesystem::path& sysfs)
{
    std::vector<Sensor> sensors;
    std::ranges::transform(sysfs::hwmons(sysfs, "amdgpu"), std::back_inserter(sensors), sensorOf);
    if (sensors.empty())
        return {{{"amdgpu", "amdgpu", "board", "no GPU uses the amdgpu driver"}}};
    std::ranges::stable_sort(sensors, {}, &Sensor::pciAddress);
    for (std::size_t index = 0; index < sensors.size(); ++index)
        sensors[index].listing.id = fmt::format("amdgpu:{}", index);
    return sensors;
}

} // namespace weedscope
