#pragma once

#include "engine/geo/position.h"

#include <optional>
#include <string>
#include <string_view>

namespace weedscope::position {

/// What one line from a receiver says.
struct Report {
    /// The receiver says that it does not know where it is.
    bool isVoid = false;
    std::optional<Position> position = {};
    std::optional<double> metresPerSecond = {};
    std::optional<double> heading = {};
    std::optional<double> secondOfDay = {};
    /// gpsd may serve several.
    std::string receiver = {};
};

/// RMC, GGA or VTG from any talker. Nothing for other lines, and for those whose checksum is wrong or missing.
std::optional<Report> parseNmea(std::string_view line);

/// A TPV object. Nothing for other lines.
std::optional<Report> parseGpsd(std::string_view line);

} // namespace weedscope::position
