#pragma once

#include <optional>

namespace weedscope {

/// What the sensors said at one moment. What cannot be read is absent, never zero.
struct Reading {
    /// Seconds since 1970.
    double time = 0;
    std::optional<double> watts = {};
    std::optional<double> clockMhz = {};
    std::optional<double> celsius = {};

    bool operator==(const Reading&) const = default;
};

} // namespace weedscope
