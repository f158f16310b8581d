#include "engine/bench/machine.h"

#include "engine/core/text.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <tbb/info.h>

#include <fstream>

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

} // namespace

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
