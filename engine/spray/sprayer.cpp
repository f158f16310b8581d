#include "engine/spray/sprayer.h"

#include "engine/core/error.h"
#include "engine/core/stopwatch.h"
#include "engine/spray/mqtt_publisher.h"
#include "engine/spray/spray_planner.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>

namespace weedscope {
namespace {

/// Appends to a file, or writes to a pipe without waiting for its reader.
class LineLog {
public:
    explicit LineLog(std::string file)
        : m_file(std::move(file))
        , m_descriptor(::open(m_file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666))
    {
        if (m_descriptor < 0)
            throw FileError(m_file, errno == ENXIO ? "nothing is reading it" : std::strerror(errno));
        // A reader that leaves must not end the program.
        if (std::error_code unknown; std::filesystem::is_fifo(m_file, unknown))
            std::signal(SIGPIPE, SIG_IGN);
    }
    ~LineLog() { ::close(m_descriptor); }
    LineLog(const LineLog&) = delete;
    LineLog& operator=(const LineLog&) = delete;

    void write(const std::string& line)
    {
        const ssize_t written = ::write(m_descriptor, line.data(), line.size());
        trouble = written == std::ssize(line) ? "" : m_file + ": " + std::strerror(written < 0 ? errno : ENOSPC);
        dropped += trouble.empty() ? 0 : 1;
    }

    std::string trouble;
    std::int64_t dropped = 0;

private:
    std::string m_file;
    int m_descriptor;
};

} // namespace

struct Sprayer::State {
    SprayPlanner planner;
    /// Plans are by this clock, which no time server sets.
    Stopwatch sinceStart = {};
    std::optional<LineLog> log = {};
    std::optional<MqttPublisher> publisher = {};
    std::mutex mutex = {};
};

Sprayer::Sprayer(const SpraySettings& settings, const std::vector<std::string>& classes, double unsureBelow)
    : m_state(new State{{settings, classes, unsureBelow}})
{
    if (settings.isOn() && !settings.logFile.empty())
        m_state->log.emplace(settings.logFile);
    if (settings.isOn() && !settings.mqtt.broker.empty())
        m_state->publisher.emplace(MqttBroker(settings.mqtt));
}

Sprayer::~Sprayer() = default;

std::vector<SprayEvent> Sprayer::spray(const SprayFrame& frame)
{
    const double now = m_state->sinceStart.elapsedMs() / 1000;
    const double unixNow = unixSeconds();
    const std::scoped_lock lock(m_state->mutex);
    std::vector<SprayEvent> events = m_state->planner.plan(frame, now);
    for (SprayEvent& event : events) {
        event.issued = unixNow;
        event.start = unixNow + (event.start - now);
        const std::string line = jsonOf(event);
        if (m_state->publisher)
            m_state->publisher->publish(line);
        if (m_state->log)
            m_state->log->write(line + '\n');
    }
    return events;
}

SprayCounts Sprayer::counts() const
{
    const std::scoped_lock lock(m_state->mutex);
    SprayCounts counts = m_state->planner.counts();
    counts.undelivered =
        std::max(m_state->log ? m_state->log->dropped : 0, m_state->publisher ? m_state->publisher->dropped() : 0);
    return counts;
}

std::string Sprayer::trouble() const
{
    const std::scoped_lock lock(m_state->mutex);
    const std::string broker = m_state->publisher ? m_state->publisher->trouble() : "";
    return broker.empty() && m_state->log ? m_state->log->trouble : broker;
}

} // namespace weedscope
