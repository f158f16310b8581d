#include "engine/video/frame_slot.h"

#include <utility>

namespace weedscope::video {

void FrameSlot::put(Frame frame, bool replacing)
{
    {
        const std::scoped_lock lock(m_mutex);
        enter(SourceState::Running, {});
        frame.number = m_status.arrived++;
        m_status.size = frame.picture->size();
        if (frame.number % m_every == 0) {
            if (replacing) {
                m_status.dropped += std::ssize(m_frames);
                m_frames.clear();
            }
            m_frames.push_back(std::move(frame));
        }
    }
    announce();
}

bool FrameSlot::waitForRoom(std::size_t count, Clock::time_point deadline, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    return m_moved.wait_until(lock, stop, deadline, [&] { return m_frames.size() < count; });
}

void FrameSlot::countDropped()
{
    const std::scoped_lock lock(m_mutex);
    ++m_status.arrived;
    ++m_status.dropped;
}

void FrameSlot::countDamaged(const std::string& reason)
{
    {
        const std::scoped_lock lock(m_mutex);
        ++m_status.arrived;
        ++m_status.damaged;
        m_status.lastDamage = reason;
    }
    announce();
}

void FrameSlot::describe(double framesPerSecond, std::int64_t totalFrames)
{
    const std::scoped_lock lock(m_mutex);
    m_status.framesPerSecond = framesPerSecond;
    m_status.totalFrames = totalFrames;
}

void FrameSlot::setState(SourceState state, const std::string& reason)
{
    {
        const std::scoped_lock lock(m_mutex);
        if (state == m_status.state && reason == m_status.reason)
            return;
        enter(state, reason);
    }
    announce();
}

void FrameSlot::enter(SourceState state, const std::string& reason)
{
    if (state == SourceState::Running && std::exchange(m_hasRun, true) && m_status.state == SourceState::Lost)
        ++m_status.reconnections;
    m_status.state = state;
    m_status.reason = reason;
}

SourceStatus FrameSlot::status() const
{
    const std::scoped_lock lock(m_mutex);
    return m_status;
}

bool FrameSlot::isOver() const
{
    return m_status.state == SourceState::Ended || m_status.state == SourceState::Failed;
}

bool FrameSlot::finished() const
{
    const std::scoped_lock lock(m_mutex);
    return isOver() && m_frames.empty();
}

std::optional<Frame> FrameSlot::take()
{
    const std::scoped_lock lock(m_mutex);
    if (m_frames.empty())
        return std::nullopt;
    Frame frame = std::move(m_frames.front());
    m_frames.pop_front();
    m_moved.notify_all();
    return frame;
}

std::optional<Frame> FrameSlot::next(const std::stop_token& stop)
{
    while (!stop.stop_requested() && !finished()) {
        if (std::optional<Frame> frame = take())
            return frame;
        std::unique_lock lock(m_mutex);
        m_moved.wait(lock, stop, [this] { return !m_frames.empty() || isOver(); });
    }
    return std::nullopt;
}

void FrameSlot::disown()
{
    const std::scoped_lock lock(m_callMutex);
    m_changed = {};
}

void FrameSlot::announce()
{
    m_moved.notify_all();
    const std::scoped_lock lock(m_callMutex);
    if (m_changed)
        m_changed();
}

} // namespace weedscope::video
