#pragma once

#include "engine/power/reading.h"

#include <filesystem>
#include <string>
#include <vector>

namespace weedscope {

/// What a log may leave out of its times.
struct LogClock {
    /// From when to when the benches ran, in seconds since 1970. It gives the day to times that have none, and tells
    /// 01/02 from 02/01.
    std::vector<std::pair<double, double>> benches;
    /// How far the meter's clock is ahead of UTC, for times that do not say. By default, this machine's time zone.
    std::optional<int> utcOffsetSeconds = {};
    /// When a log of elapsed times began, by the meter's clock, as 2027-01-04T14:05:00.
    std::string start = {};
};

/// The watts in a wall meter's CSV log, in order of time. Throws FileError, with the row where one is at fault.
std::vector<Reading> readWallLog(const std::filesystem::path& file, const LogClock& clock);

} // namespace weedscope
