#include "engine/position/line_reader.h"

#include "engine/core/progress.h"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>

#include <array>
#include <map>

namespace weedscope::position {
namespace {

using Clock = std::chrono::steady_clock;

speed_t speedOf(int baud)
{
    static const std::map<int, speed_t> speeds = {{4800, B4800},     {9600, B9600},     {19200, B19200},
                                                  {38400, B38400},   {57600, B57600},   {115200, B115200},
                                                  {230400, B230400}, {460800, B460800}, {921600, B921600}};
    if (!speeds.contains(baud))
        throw Error("the baud rate must be 4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800 or 921600");
    return speeds.at(baud);
}

} // namespace

void LineReader::checkBaud(int baud)
{
    speedOf(baud);
}

LineReader LineReader::connect(const remote::HostAndPort& place, std::string_view greeting, const std::stop_token& stop)
{
    addrinfo wanted{};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (const int code = ::getaddrinfo(place.host.c_str(), std::to_string(place.port).c_str(), &wanted, &found);
        code != 0)
        throw Error(::gai_strerror(code));
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> cleanUp(found, ::freeaddrinfo);
    int failure = 0;
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
        LineReader reader(Descriptor(::socket(each->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)), stop);
        const int socket = reader.m_input.number();
        failure = ::connect(socket, each->ai_addr, each->ai_addrlen) == 0 ? 0 : errno;
        if (failure == EINPROGRESS) {
            failure = ETIMEDOUT;
            if (socklen_t size = sizeof failure; reader.await(POLLOUT, Clock::now() + std::chrono::seconds(3)))
                ::getsockopt(socket, SOL_SOCKET, SO_ERROR, &failure, &size);
        }
        if (failure == 0 && ::send(socket, greeting.data(), greeting.size(), MSG_NOSIGNAL) < 0)
            failure = errno;
        if (failure == 0)
            return reader;
    }
    throw Error(systemReason(failure));
}

LineReader LineReader::open(const std::filesystem::path& file, int baud, const std::stop_token& stop)
{
    Descriptor input(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (input.number() < 0)
        throw Error(systemReason());
    if (termios port{}; ::tcgetattr(input.number(), &port) == 0) {
        ::cfmakeraw(&port);
        ::cfsetspeed(&port, speedOf(baud));
        port.c_cflag |= CLOCAL | CREAD;
        // What waited in the port is old, and is thrown away.
        if (::tcsetattr(input.number(), TCSAFLUSH, &port) != 0)
            throw Error("the serial port cannot be set up: " + systemReason());
    }
    return {std::move(input), stop};
}

bool LineReader::await(short event, Clock::time_point deadline) const
{
    constexpr int glanceMs = 50;
    for (pollfd ready{m_input.number(), event, 0}; !m_stop.stop_requested();) {
        if (Clock::now() > deadline)
            return false;
        if (::poll(&ready, 1, glanceMs) > 0)
            return true;
    }
    throw Cancelled();
}

std::optional<std::string> LineReader::next(Clock::time_point deadline)
{
    constexpr std::size_t longestLine = 16384;
    std::size_t end = 0;
    while ((end = m_unread.find_first_of("\r\n")) == std::string::npos && m_unread.size() < longestLine) {
        if (!await(POLLIN, deadline))
            throw Error("no positions are coming");
        std::array<char, 1024> bytes{};
        const ssize_t count = ::read(m_input.number(), bytes.data(), bytes.size());
        if (count > 0)
            m_unread.append(bytes.data(), count);
        else if (count == 0)
            return m_unread.empty() ? std::nullopt : std::optional(std::exchange(m_unread, {}));
        else if (errno != EAGAIN && errno != EINTR)
            throw Error(systemReason());
    }
    std::string line = m_unread.substr(0, end);
    m_unread.erase(0, line.size() + 1);
    return line;
}

} // namespace weedscope::position
