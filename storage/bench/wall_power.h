#pragma once

#include "engine/bench/measurement.h"
#include "storage/bench/wall_log.h"
#include "storage/project/edits.h"

// Watts from a meter at the wall, which a bench cannot read by itself.
namespace weedscope {

inline constexpr double leastWatts = 0.001;
inline constexpr double mostWatts = 100'000;

/// Throws Error if the watts are out of range, or below those at idle.
Power enteredPower(double watts, std::optional<double> idleWatts);

/// One figure is of one device, so both throw Error if the measurements are of several, or are simulated.
void checkOneRealDevice(const Measurements& measurements);
Edit enterPower(const Project& project, const Measurements& measurements, const Power& power);

struct Logged {
    Edit edit;
    std::size_t measurements = 0;
    /// Why others that the log reaches got no figure.
    std::vector<std::string> messages;
};

/// Gives each measurement the mean of the log's readings during its timed run. Throws FileError if none gets a figure.
Logged importWallLog(const Project& project, const Measurements& measurements, const std::filesystem::path& file,
                     LogClock clock);

} // namespace weedscope
