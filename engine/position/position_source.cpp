#include "engine/position/position_source.h"

#include "engine/core/device_thread.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/position/line_reader.h"
#include "engine/position/reports.h"

#include <charconv>
#include <cmath>

namespace weedscope {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using position::LineReader;
using position::Report;

struct Receiver {
    bool isGpsd = false;
    std::optional<remote::HostAndPort> place = {};
    std::filesystem::path file = {};
    int baud = 9600;
};

Receiver receiverAt(std::string_view address)
{
    constexpr int gpsdPort = 2947;
    if (address == "gpsd")
        return {true, remote::HostAndPort{"localhost", gpsdPort}};
    if (constexpr std::string_view scheme = "gpsd://"; address.starts_with(scheme))
        return {true, remote::HostAndPort::parse(address.substr(scheme.size()), gpsdPort)};
    if (constexpr std::string_view scheme = "tcp://"; address.starts_with(scheme))
        return {false, remote::HostAndPort::parse(address.substr(scheme.size()))};
    if (address.empty() || address.find("://") != std::string_view::npos)
        throw Error("positions come from gpsd, gpsd://HOST[:PORT], tcp://HOST:PORT, DEVICE[@BAUD] or an NMEA file");

    Receiver receiver{.file = address};
    if (const std::size_t at = address.rfind('@'); at != std::string_view::npos && !isThere(address)) {
        const bool isNumber =
            std::from_chars(address.begin() + at + 1, address.end(), receiver.baud).ptr == address.end();
        LineReader::checkBaud(isNumber ? receiver.baud : 0);
        receiver.file = address.substr(0, at);
    }
    // A device may be plugged in later.
    if (!isThere(receiver.file) && !address.starts_with("/dev/"))
        throw FileError(receiver.file, systemReason(ENOENT));
    if (std::error_code absent; is_directory(receiver.file, absent))
        throw FileError(receiver.file, "this is a folder, not a receiver or its log");
    return receiver;
}

/// Position and motion come in different sentences, so each grows stale by itself.
class Whereabouts {
public:
    explicit Whereabouts(Clock::duration staleAfter) : m_staleAfter(staleAfter) {}

    void hear(const Report& report)
    {
        const std::scoped_lock lock(m_mutex);
        if (m_fix && isFresh(m_fix->arrival) && report.receiver != m_receiver)
            return;
        m_receiver = report.receiver;
        if (report.isVoid) {
            m_fix.reset();
            m_motion = {};
            m_reason = "the receiver has no fix";
            return;
        }
        if (report.position) {
            m_fix = {.position = *report.position, .arrival = Clock::now()};
            m_reason = "the last fix is too old";
        }
        if (report.metresPerSecond)
            m_motion = {{}, report.metresPerSecond, report.heading, Clock::now()};
    }

    void lose(const std::string& reason)
    {
        const std::scoped_lock lock(m_mutex);
        m_reason = reason;
    }

    [[nodiscard]] PositionStatus status() const
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_fix || !isFresh(m_fix->arrival))
            return {std::nullopt, m_reason};
        if (!isFresh(m_motion.arrival))
            return {m_fix, {}};
        return {Fix{m_fix->position, m_motion.metresPerSecond, m_motion.heading, m_fix->arrival}, {}};
    }

private:
    [[nodiscard]] bool isFresh(Clock::time_point arrival) const { return Clock::now() - arrival <= m_staleAfter; }

    const Clock::duration m_staleAfter;
    mutable std::mutex m_mutex;
    std::optional<Fix> m_fix;
    Fix m_motion;
    std::string m_receiver;
    std::string m_reason = "waiting for the receiver";
};

void playLog(const Receiver& receiver, Whereabouts& whereabouts, const std::stop_token& stop)
{
    constexpr double day = 86400;
    LineReader lines = LineReader::open(receiver.file, receiver.baud, stop);
    Clock::time_point due = Clock::now();
    std::optional<double> last;
    while (const std::optional<std::string> line = lines.next(Clock::time_point::max())) {
        const std::optional<Report> report = position::parseNmea(*line);
        if (!report)
            continue;
        if (const std::optional<double> second = report->secondOfDay) {
            // The shorter way round the clock, for logs that pass midnight.
            due += durationOf(std::max(0.0, std::remainder(*second - last.value_or(*second), day)));
            last = second;
        }
        if (!sleepUntil(due, stop))
            return;
        whereabouts.hear(*report);
    }
    throw Error(last ? "the log has ended" : "the file has no RMC or GGA sentence with a right checksum");
}

void listenTo(const Receiver& receiver, Whereabouts& whereabouts, const std::stop_token& stop)
{
    const char* greeting = receiver.isGpsd ? "?WATCH={\"enable\":true,\"json\":true};\n" : "";
    LineReader lines = receiver.place ? LineReader::connect(*receiver.place, greeting, stop)
                                      : LineReader::open(receiver.file, receiver.baud, stop);
    // Closing a FIFO because it is quiet would kill the program that writes to it.
    std::error_code absent;
    const Clock::duration patience = is_fifo(receiver.file, absent) ? 24h : 5s;
    Clock::time_point heard = Clock::now();
    while (const std::optional<std::string> line = lines.next(heard + patience)) {
        if (const std::optional<Report> report = (receiver.isGpsd ? position::parseGpsd : position::parseNmea)(*line)) {
            whereabouts.hear(*report);
            heard = Clock::now();
        }
    }
    throw Error("the connection was closed");
}

void follow(const Receiver& receiver, Whereabouts& whereabouts, const std::stop_token& stop)
{
    std::error_code absent;
    const bool isLog = is_regular_file(receiver.file, absent);
    do {
        try {
            (isLog ? playLog : listenTo)(receiver, whereabouts, stop);
        } catch (const std::exception& error) {
            whereabouts.lose(error.what());
        }
    } while (!isLog && sleepUntil(Clock::now() + 500ms, stop));
}

} // namespace

Position Fix::positionAt(Clock::time_point moment) const
{
    if (!metresPerSecond || !heading)
        return position;
    return LocalPlane(position).positionOf(Offset{0, *metresPerSecond * inSeconds(moment - arrival)}.turned(*heading));
}

struct PositionSource::Following {
    Following(const Receiver& receiver, Clock::duration staleAfter)
        : whereabouts(std::make_shared<Whereabouts>(staleAfter))
        , thread([receiver, shared = whereabouts](const std::stop_token& stop) { follow(receiver, *shared, stop); })
    {
    }

    std::shared_ptr<Whereabouts> whereabouts;
    DeviceThread thread;
};

PositionSource::PositionSource(const std::string& address, std::chrono::milliseconds staleAfter)
    : m_following(std::make_unique<Following>(receiverAt(address), staleAfter))
{
}

PositionSource::~PositionSource() = default;

PositionStatus PositionSource::status() const
{
    return m_following->whereabouts->status();
}

} // namespace weedscope
