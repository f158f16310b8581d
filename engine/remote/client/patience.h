#pragma once

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace weedscope::remote {

inline std::chrono::milliseconds secondsInEnvironment(const char* name, double usual)
{
    const char* text = std::getenv(name);
    const double seconds = text == nullptr ? 0 : std::strtod(text, nullptr);
    return std::chrono::milliseconds(static_cast<int>(1000 * (seconds > 0 ? std::min(seconds, 86400.0) : usual)));
}

/// How long a client waits.
struct Patience {
    /// For an answer, beyond the time that its work should take.
    std::chrono::milliseconds answer = secondsInEnvironment("WEEDSCOPE_SERVER_TIMEOUT", 10);
    /// For a server to come back, when no other is left.
    std::chrono::milliseconds retry = secondsInEnvironment("WEEDSCOPE_SERVER_RETRY", 30);
};

} // namespace weedscope::remote
