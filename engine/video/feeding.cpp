#include "engine/video/feeding.h"

#include "engine/core/device_thread.h"
#include "engine/core/error.h"

#include <fmt/core.h>

namespace weedscope::video {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t framesReadAhead = 4;

/// Makes one rising time of a recording's timestamps, which may be missing, jump, or start again in a loop.
class Timeline {
public:
    double place(std::optional<double> stamp, double framesPerSecond)
    {
        constexpr double longestGap = 3600;
        constexpr double usualRate = 25;
        const double step = stamp && m_stamp ? *stamp - *m_stamp : 0;
        const double interval = 1 / (framesPerSecond > 0 ? framesPerSecond : usualRate);
        m_seconds = !m_seconds ? 0 : *m_seconds + (step > 0 && step <= longestGap ? step : interval);
        m_stamp = stamp;
        return *m_seconds;
    }

private:
    std::optional<double> m_stamp;
    std::optional<double> m_seconds;
};

class Pace {
public:
    /// Waits until a frame is due, and returns when that was.
    Clock::time_point await(double seconds, const std::stop_token& stop)
    {
        // A machine that cannot decode as fast as the video plays falls no further behind than this.
        constexpr auto longestLag = 500ms;
        if (!m_start || Clock::now() - (*m_start + durationOf(seconds)) > longestLag)
            m_start = Clock::now() - durationOf(seconds);
        const Clock::time_point due = *m_start + durationOf(seconds);
        sleepUntil(due, stop);
        return due;
    }

private:
    std::optional<Clock::time_point> m_start;
};

/// Judges the silences of one connection.
class Watchdog {
public:
    explicit Watchdog(const Feeding& feeding) : m_feeding(feeding) {}

    void heard() { m_heard = Clock::now(); }

    void sawFrame()
    {
        heard();
        if (m_frame)
            m_gaps = {m_gaps[1], m_heard - *m_frame};
        m_frame = m_heard;
    }

    bool givesUp()
    {
        // A camera that always takes seconds over a frame is not stalled.
        const Clock::duration slowness = 3 * std::min(m_gaps[0], m_gaps[1]);
        const Clock::time_point now = Clock::now();
        if (m_frame && now - *m_frame > std::max<Clock::duration>(m_feeding.options.stalledAfter, slowness))
            m_feeding.slot.setState(SourceState::Stalled, "frames have stopped coming");
        if (const auto limit = std::max<Clock::duration>(m_feeding.options.lostAfter, slowness); now - m_heard > limit)
            m_verdict = fmt::format("no video came for {:.2g} s", inSeconds(limit));
        return !m_verdict.empty() || m_feeding.stop.stop_requested();
    }

    /// Why it gave up, or empty.
    [[nodiscard]] const std::string& verdict() const { return m_verdict; }

private:
    const Feeding& m_feeding;
    Clock::time_point m_heard = Clock::now();
    std::optional<Clock::time_point> m_frame;
    std::array<Clock::duration, 2> m_gaps{};
    std::string m_verdict;
};

void readFile(const SourceAddress& file, const Feeding& feeding)
{
    const auto& [slot, options, stop] = feeding;
    const Waiting waiting{[&feeding] { return feeding.stop.stop_requested(); }};
    std::unique_ptr<FrameReader> reader = openVideo(file, options, waiting);
    const VideoFacts facts = reader->facts();
    slot.describe(facts.framesPerSecond, facts.totalFrames);
    Timeline timeline;
    Pace pace;
    for (bool anyGood = false; !stop.stop_requested();) {
        std::optional<Shot> shot = reader->read();
        if (!shot) {
            if (!anyGood)
                throw Error("no frame of it can be read");
            if (!options.loop)
                return;
            reader = openVideo(file, options, waiting, true);
            anyGood = false;
        } else if (!shot->picture) {
            slot.countDamaged(shot->damage);
        } else {
            anyGood = true;
            const double seconds = timeline.place(shot->seconds, facts.framesPerSecond);
            if (!options.whole)
                slot.replace({0, pace.await(seconds, stop), seconds, std::move(shot->picture)});
            else if (slot.waitForRoom(framesReadAhead, Clock::time_point::max(), stop))
                slot.append({0, Clock::now(), seconds, std::move(shot->picture)});
        }
    }
}

void readLive(FrameReader& reader, Watchdog& watchdog, std::optional<Clock::time_point>& start, const Feeding& feeding)
{
    const VideoFacts facts = reader.facts();
    feeding.slot.describe(facts.framesPerSecond, 0);
    Timeline timeline;
    Pace pace;
    while (!watchdog.givesUp()) {
        std::optional<Shot> shot = reader.read();
        if (!shot)
            break;
        if (!shot->picture) {
            feeding.slot.countDamaged(shot->damage);
            continue;
        }
        if (facts.recorded)
            shot->arrival = pace.await(timeline.place(shot->seconds, facts.framesPerSecond), feeding.stop);
        watchdog.sawFrame();
        start = start.value_or(shot->arrival);
        feeding.slot.replace({0, shot->arrival, inSeconds(shot->arrival - *start), std::move(shot->picture)});
    }
    throw Error("the stream has ended");
}

} // namespace

void feedFromFile(const SourceAddress& file, const Feeding& feeding)
{
    try {
        readFile(file, feeding);
        feeding.slot.setState(SourceState::Ended);
    } catch (const std::exception& error) {
        feeding.slot.setState(SourceState::Failed, error.what());
    }
}

void feedLive(const std::function<std::unique_ptr<FrameReader>(Waiting)>& open, const Feeding& feeding)
{
    std::optional<Clock::time_point> start;
    const auto connect = [&] {
        Watchdog watchdog(feeding);
        try {
            readLive(*open({[&] { return watchdog.givesUp(); }, [&] { watchdog.heard(); }}), watchdog, start, feeding);
        } catch (const Error&) {
            if (watchdog.verdict().empty())
                throw;
            throw Error(watchdog.verdict());
        }
    };
    keepTrying(connect, feeding);
}

void keepTrying(const std::function<void()>& attempt, const Feeding& feeding)
{
    constexpr std::chrono::milliseconds shortestPause = 250ms;
    constexpr std::chrono::milliseconds longestPause = 2s;
    std::chrono::milliseconds pause = shortestPause;
    do {
        const std::int64_t before = feeding.slot.status().arrived;
        try {
            attempt();
        } catch (const LoginRefused& error) {
            feeding.slot.setState(SourceState::Lost, error.what());
            // Cameras lock out those who keep giving a wrong password, and the user needs time to stop us.
            sleepUntil(Clock::now() + 30s, feeding.stop);
        } catch (const std::exception& error) {
            if (!feeding.stop.stop_requested())
                feeding.slot.setState(SourceState::Lost, error.what());
        }
        pause = feeding.slot.status().arrived > before ? shortestPause : std::min(2 * pause, longestPause);
    } while (sleepUntil(Clock::now() + pause, feeding.stop));
}

} // namespace weedscope::video
