#include "engine/power/sysfs.h"

#include <algorithm>
#include <cmath>

namespace weedscope {
namespace {

using Supplies = std::vector<std::filesystem::path>;

// A battery's gauge smooths its current, and the firmware passes it on only every few seconds.
constexpr double lagSeconds = 15;

bool isDischarging(const std::filesystem::path& battery)
{
    return sysfs::text(battery / "status") == "Discharging";
}

// Some drivers give a discharge as negative.
std::optional<double> wattsOf(const std::filesystem::path& battery)
{
    if (const double watts = sysfs::number(battery / "power_now", 1e-6).value_or(0); watts != 0)
        return std::abs(watts);
    const std::optional<double> amperes = sysfs::number(battery / "current_now", 1e-6);
    const std::optional<double> volts = sysfs::number(battery / "voltage_now", 1e-6);
    if (amperes && volts)
        return std::abs(*amperes) * *volts;
    return sysfs::number(battery / "power_now");
}

std::optional<double> totalWatts(const Supplies& batteries)
{
    double sum = 0;
    for (const std::filesystem::path& battery : batteries) {
        const std::optional<double> watts = isDischarging(battery) ? wattsOf(battery) : 0;
        if (!watts)
            return std::nullopt;
        sum += *watts;
    }
    return sum;
}

} // namespace

std::vector<Sensor> batterySensors(const std::filesystem::path& sysfs)
{
    Supplies batteries;
    Supplies chargers;
    // A mouse's or a headset's battery has the scope Device.
    for (const std::filesystem::path& supply : sysfs::entries(sysfs / "class/power_supply"))
        if (sysfs::text(supply / "scope") != "Device" && sysfs::text(supply / "present") != "0")
            (sysfs::text(supply / "type") == "Battery" ? batteries : chargers).push_back(supply);
    if (batteries.empty())
        return {{{"battery", "Battery", "system", "this machine has no battery"}}};

    Sensor sensor{{"battery", "Battery", "system", {}, lagSeconds}, Sensor::Covers::Everything};
    sensor.watts = [batteries] { return totalWatts(batteries); };
    sensor.objection = [batteries, chargers]() -> std::string {
        // Beside a weak charger a battery discharges too, but gives only part of the power.
        const auto isOnline = [](const auto& charger) { return sysfs::number(charger / "online") > 0; };
        if (std::ranges::none_of(batteries, isDischarging) || std::ranges::any_of(chargers, isOnline))
            return "the battery measures only while it alone powers the machine; unplug the charger";
        return {};
    };
    sensor.listing.reason = sensor.objection();
    if (sensor.listing.reason.empty() && sensor.watts().value_or(0) <= 0)
        sensor.listing.reason = "the battery reports no power; if it was just unplugged, try again in a minute";
    return {sensor};
}

} // namespace weedscope
