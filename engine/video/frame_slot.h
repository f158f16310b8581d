#pragma once

#include "engine/video/frame_source.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace weedscope::video {

using Clock = std::chrono::steady_clock;

/// Where a source's thread leaves frames and news for those who take them.
class FrameSlot {
public:
    explicit FrameSlot(const SourceOptions& options) : m_every(options.every), m_changed(options.changed) {}

    /// Numbers the frame, and puts it in place of any that waits.
    void replace(Frame frame) { put(std::move(frame), true); }
    /// Numbers the frame, and puts it behind those that wait.
    void append(Frame frame) { put(std::move(frame), false); }
    /// Until fewer than `count` frames wait. False if that was not so by the deadline or the stop.
    bool waitForRoom(std::size_t count, Clock::time_point deadline, const std::stop_token& stop);
    void countDropped();
    void countDamaged(const std::string& reason);
    void describe(double framesPerSecond, std::int64_t totalFrames);
    void setState(SourceState state, const std::string& reason = {});

    [[nodiscard]] SourceStatus status() const;
    [[nodiscard]] bool finished() const;
    std::optional<Frame> take();
    std::optional<Frame> next(const std::stop_token& stop);
    /// Once this returns, `changed` is not running and is never called again.
    void disown();

private:
    void put(Frame frame, bool replacing);
    void enter(SourceState state, const std::string& reason);
    [[nodiscard]] bool isOver() const;
    void announce();

    const int m_every;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_moved;
    std::deque<Frame> m_frames;
    SourceStatus m_status;
    bool m_hasRun = false;
    std::mutex m_callMutex;
    std::function<void()> m_changed;
};

} // namespace weedscope::video
