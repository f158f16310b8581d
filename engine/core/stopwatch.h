#pragma once

#include <chrono>
#include <utility>

namespace weedscope {

class Stopwatch {
public:
    [[nodiscard]] double elapsedMs() const { return Milliseconds(Clock::now() - m_start).count(); }

    /// The time so far; then it starts again.
    double lapMs()
    {
        const Clock::time_point now = Clock::now();
        return Milliseconds(now - std::exchange(m_start, now)).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;

    Clock::time_point m_start = Clock::now();
};

/// Seconds since 1970, by which samples are matched with another instrument's log.
inline double unixSeconds()
{
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace weedscope
