#include "engine/core/files.h"
#include "engine/power/sysfs.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope {
namespace {

// The chips average over up to 1,024 conversions. This is for drivers that do not say over how long.
constexpr double usualLagSeconds = 0.5;

double lagOf(const std::filesystem::path& hwmon)
{
    return sysfs::number(hwmon / "update_interval", 1e-3).value_or(usualLagSeconds);
}

struct Rail {
    std::string name;
    Probe watts;
    double lagSeconds = usualLagSeconds;
};

std::vector<Rail> findRails(const std::filesystem::path& sysfs)
{
    std::vector<Rail> rails;
    for (const std::filesystem::path& hwmon : sysfs::hwmons(sysfs, "ina3221")) {
        for (int channel = 1; channel <= 3; ++channel) {
            const auto voltage = hwmon / fmt::format("in{}_input", channel);
            const auto current = hwmon / fmt::format("curr{}_input", channel);
            if (!isThere(current) || sysfs::text(hwmon / fmt::format("in{}_enable", channel)) == "0")
                continue;
            const auto watts = [voltage, current]() -> std::optional<double> {
                const std::optional<double> volts = sysfs::number(voltage, 1e-3);
                const std::optional<double> amperes = sysfs::number(current, 1e-3);
                return volts && amperes ? std::optional(*volts * *amperes) : std::nullopt;
            };
            rails.push_back({sysfs::text(hwmon / fmt::format("in{}_label", channel)), watts, lagOf(hwmon)});
        }
    }
    // Older Jetson kernels have a driver of their own.
    for (const std::filesystem::path& chip : sysfs::entries(sysfs / "bus/i2c/drivers/ina3221x"))
        for (const std::filesystem::path& device : sysfs::entries(chip, "iio"))
            for (int channel = 0; channel < 3; ++channel)
                if (const auto power = device / fmt::format("in_power{}_input", channel); isThere(power))
                    rails.push_back(
                        {sysfs::text(device / fmt::format("rail_name_{}", channel)), sysfs::probe(power, 1e-3)});
    return rails;
}

} // namespace

std::vector<Sensor> ina3221Sensors(const std::filesystem::path& sysfs)
{
    std::vector<Rail> rails = findRails(sysfs);
    const auto railNamed = [&](std::string_view name) { return std::ranges::find(rails, name, &Rail::name); };
    // NC is not connected, and the AGX Orin's memory rail is fed from its 5 V rail.
    const bool hasFiveVolts = railNamed("VIN_SYS_5V0") != rails.end();
    std::erase_if(
        rails, [&](const Rail& rail) { return rail.name == "NC" || (hasFiveVolts && rail.name == "VDDQ_VDD2_1V8AO"); });
    if (rails.empty())
        return {{{"ina3221", "INA3221", "board", "no INA3221, which Jetson boards have"}}};

    std::string source = fmt::format("sum of {} rails", rails.size());
    for (const char* name : {"VDD_IN", "POM_5V_IN"}) {
        if (const auto total = railNamed(name); total != rails.end()) {
            rails = {*total};
            source = name;
        }
    }
    const double lagSeconds = std::ranges::max_element(rails, {}, &Rail::lagSeconds)->lagSeconds;
    Sensor sensor{{"ina3221", fmt::format("INA3221 ({})", source), "board", {}, lagSeconds}, Sensor::Covers::Processor};
    sensor.watts = [rails]() -> std::optional<double> {
        double sum = 0;
        for (const Rail& rail : rails) {
            const std::optional<double> watts = rail.watts();
            if (!watts)
                return std::nullopt;
            sum += *watts;
        }
        return sum;
    };
    if (const std::optional<double> watts = sensor.watts(); !watts)
        sensor.listing.reason = "the INA3221's files cannot be read; as root, let your group read them";
    else if (*watts <= 0)
        sensor.listing.reason = "the INA3221 reads zero; check its wiring";
    return {sensor};
}

std::vector<Sensor> ina2xxSensors(const std::filesystem::path& sysfs)
{
    const std::vector<std::filesystem::path> chips = sysfs::hwmons(sysfs, "ina2");
    if (chips.empty())
        return {{{"ina2xx", "INA2xx", "board", "no INA219, INA226 or the like is known to the kernel"}}};
    std::vector<Sensor> sensors;
    for (const std::filesystem::path& hwmon : chips) {
        const std::string label = sysfs::text(hwmon / "label");
        const std::string name = sysfs::text(hwmon / "name") + (label.empty() ? "" : ", " + label);
        // One chip is taken to be on the board's supply. Of several, nothing tells which is.
        Sensor sensor{
            {fmt::format("ina2xx:{}", sensors.size()), fmt::format("INA2xx ({})", name), "board", {}, lagOf(hwmon)},
            chips.size() == 1 ? Sensor::Covers::Processor : Sensor::Covers::Nothing};
        sensor.watts = sysfs::probe(hwmon / "power1_input", 1e-6);
        if (sensor.watts().value_or(0) <= 0)
            sensor.listing.reason =
                fmt::format("{} is zero or cannot be read; check the wiring and shunt_resistor beside it",
                            (hwmon / "power1_input").string());
        sensors.push_back(std::move(sensor));
    }
    return sensors;
}

} // namespace weedscope
