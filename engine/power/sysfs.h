#pragma once

#include "engine/power/sensor.h"

#include <string_view>

namespace weedscope::sysfs {

/// The first line of a file; empty if it cannot be read.
std::string text(const std::filesystem::path& file);

/// The whole number in a file, times `unit`.
std::optional<double> number(const std::filesystem::path& file, double unit = 1);

Probe probe(const std::filesystem::path& file, double unit);

/// What a folder holds under names that begin so, with hwmon2 before hwmon10.
std::vector<std::filesystem::path> entries(const std::filesystem::path& folder, std::string_view prefix = {});

/// The hwmon folders whose driver's name begins so. Their numbers change from boot to boot.
std::vector<std::filesystem::path> hwmons(const std::filesystem::path& root, std::string_view driver);

} // namespace weedscope::sysfs
