#include "engine/bench/machine.h"

#include "engine/core/text.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <tbb/info.h>

#include <array>
#include <fstream>
#include <numeric>

namespace weedscope {
namespace {

utsname systemNames()
{
    utsname names{};
    ::uname(&names);
    return names;
}

std::string processorName()
{
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);)
        if (line.starts_with("model name"))
            return std::string(trimmed(std::string_view(line).substr(line.find(':') + 1))) + ", ";
    return {};
}

/// Those in use, and all.
std::pair<double, double> processorTicks()
{
    std::ifstream counts("/proc/stat");
    std::string name;
    std::array<double, 8> ticks{};
    counts >> name;
    for (double& each : ticks)
        counts >> each;
    const double all = std::reduce(ticks.begin(), ticks.end());
    // The fourth is idle, and the fifth waiting for a disk.
    return {all - ticks[3] - ticks[4], all};
}

} // namespace

std::optional<double> busyShareDuring(const std::function<void()>& work)
{
    constexpr double fewestTicks = 20;
    const auto [busyBefore, allBefore] = processorTicks();
    work();
    const auto [busy, all] = processorTicks();
    return all - allBefore < fewestTicks ? std::nullopt : std::optional((busy - busyBefore) / (all - allBefore));
}

std::string hostName()
{
    return validUtf8(systemNames().nodename);
}

std::string systemDescription()
{
    const utsname names = systemNames();
    return validUtf8(fmt::format("{}{} threads, {} {} {}", processorName(), tbb::info::default_concurrency(),
                                 names.sysname, names.release, names.machine));
}

} // namespace weedscope
