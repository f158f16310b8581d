#include "engine/core/text.h"
#include "engine/power/sysfs.h"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace weedscope {
namespace {

using Files = std::vector<std::filesystem::path>;

// The highest is that of the core or package which does the work.
Probe highestOf(const Files& files, double unit)
{
    return [files, unit] {
        std::optional<double> highest;
        for (const std::filesystem::path& file : files)
            highest = std::max(highest, sysfs::number(file, unit));
        return highest;
    };
}

std::optional<double> highestClockIn(const std::filesystem::path& cpuinfo)
{
    std::optional<double> highest;
    std::ifstream stream(cpuinfo);
    for (std::string line; std::getline(stream, line);) {
        const std::string_view value = trimmed(std::string_view(line).substr(line.find(':') + 1));
        if (double mhz = 0; line.starts_with("cpu MHz") &&
                            std::from_chars(value.data(), value.data() + value.size(), mhz).ec == std::errc())
            highest = std::max(highest, std::optional(mhz));
    }
    return highest;
}

Probe clockProbe(const std::filesystem::path& sysfs)
{
    Files files = sysfs::entries(sysfs / "devices/system/cpu/cpufreq", "policy");
    for (std::filesystem::path& file : files)
        file /= "scaling_cur_freq";
    if (Probe cpufreq = highestOf(files, 1e-3); cpufreq())
        return cpufreq;
    return [cpuinfo = sysfs / "../proc/cpuinfo"] { return highestClockIn(cpuinfo); };
}

Probe temperatureProbe(const std::filesystem::path& sysfs)
{
    Files files;
    for (const char* driver : {"coretemp", "k10temp", "zenpower"}) {
        for (const std::filesystem::path& hwmon : sysfs::hwmons(sysfs, driver)) {
            // Where AMD gives Tdie, the first value is Tctl, which has an offset for the fans.
            const bool hasDie = sysfs::text(hwmon / "temp2_label") == "Tdie";
            files.push_back(hwmon / (hasDie ? "temp2_input" : "temp1_input"));
        }
    }
    if (Probe hwmon = highestOf(files, 1e-3); hwmon())
        return hwmon;

    files.clear();
    for (const std::filesystem::path& zone : sysfs::entries(sysfs / "class/thermal", "thermal_zone")) {
        const std::string type = caseFolded(sysfs::text(zone / "type"));
        if (type == "x86_pkg_temp" || type.find("cpu") != std::string::npos || type.starts_with("soc"))
            files.push_back(zone / "temp");
    }
    return highestOf(files, 1e-3);
}

} // namespace

Vitals processorVitals(const std::filesystem::path& sysfs)
{
    return {clockProbe(sysfs), temperatureProbe(sysfs)};
}

} // namespace weedscope
