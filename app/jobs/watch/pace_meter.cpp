#include "app/jobs/watch/pace_meter.h"

#include <algorithm>
#include <utility>

namespace weedscope {

void PaceMeter::add(const ui::WatchedFrame& frame, double seconds)
{
    for (Stretch* stretch : {&m_whole, &m_recent}) {
        stretch->latency.add(frame.latencyMs);
        std::ranges::transform(stretch->stageMs, frame.stageMs, stretch->stageMs.begin(), std::plus());
        ++stretch->frames;
        if (m_lastSeconds) {
            ++stretch->intervals;
            stretch->intervalSeconds += seconds - *m_lastSeconds;
        }
    }
    m_lastSeconds = seconds;
}

ui::Pace PaceMeter::takeRecent()
{
    // Two results that come together are no measure of a rate.
    constexpr double shortestSeconds = 0.25;
    m_recent.intervalSeconds = std::max(m_recent.intervalSeconds, shortestSeconds);
    return std::exchange(m_recent, Stretch()).pace();
}

ui::Pace PaceMeter::Stretch::pace() const
{
    ui::Pace pace{frames, intervalSeconds > 0 ? static_cast<double>(intervals) / intervalSeconds : 0,
                  latency.quantileMs(0.5), latency.quantileMs(0.99), stageMs};
    for (double& ms : pace.stageMs)
        ms /= static_cast<double>(std::max<std::int64_t>(1, frames));
    return pace;
}

} // namespace weedscope
