#pragma once

#include "engine/metrics/time_histogram.h"
#include "ui/session/watch_news.h"

namespace weedscope {

/// Sums up frames in fixed memory, however many there are.
class PaceMeter {
public:
    /// `seconds` is when its result was known.
    void add(const ui::WatchedFrame& frame, double seconds);

    [[nodiscard]] ui::Pace whole() const { return m_whole.pace(); }
    /// Since this was last called.
    ui::Pace takeRecent();

private:
    struct Stretch {
        TimeHistogram latency = {};
        ui::StageTimes stageMs = {};
        std::int64_t frames = 0;
        /// The rate is taken from result to result, so that a short stretch does not round it to whole frames.
        std::int64_t intervals = 0;
        double intervalSeconds = 0;

        [[nodiscard]] ui::Pace pace() const;
    };

    Stretch m_whole;
    Stretch m_recent;
    std::optional<double> m_lastSeconds;
};

} // namespace weedscope
