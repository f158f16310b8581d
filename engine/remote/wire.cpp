#include "engine/remote/wire.h"

#include <poll.h>

#include <utility>

namespace weedscope::remote {

Wire::Wire(int socket, SSL* tls) : m_socket(socket), m_tls(tls)
{
    if (tls != nullptr)
        ::fcntl(socket, F_SETFL, ::fcntl(socket, F_GETFL) | O_NONBLOCK);
}

void Wire::allow(std::chrono::milliseconds time, std::size_t bytes)
{
    m_deadline = Clock::now() + time;
    m_allowedBytes = bytes;
}

bool Wire::waitFor(short events) const
{
    while (!isLate()) {
        pollfd watched{m_socket, events, 0};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(m_deadline - Clock::now());
        const int ready = ::poll(&watched, 1, std::max(0, static_cast<int>(left.count())));
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return ready > 0;
    }
    return false;
}

bool Wire::waitForTls(int result) const
{
    const int need = SSL_get_error(m_tls, result);
    ERR_clear_error();
    return (need == SSL_ERROR_WANT_READ && waitFor(POLLIN)) || (need == SSL_ERROR_WANT_WRITE && waitFor(POLLOUT));
}

bool Wire::acceptTls()
{
    for (int result = 0; (result = SSL_accept(m_tls)) != 1;)
        if (!waitForTls(result))
            return false;
    return true;
}

ssize_t Wire::receive(std::span<char> bytes)
{
    if (!flush() || isLate())
        return -1;
    while (m_tls != nullptr) {
        const int count = SSL_read(m_tls, bytes.data(), static_cast<int>(bytes.size()));
        if (count > 0 || SSL_get_error(m_tls, count) == SSL_ERROR_ZERO_RETURN)
            return std::max(count, 0);
        if (!waitForTls(count))
            return -1;
    }
    while (true) {
        const ssize_t count = ::recv(m_socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count >= 0 || errno != EAGAIN || !waitFor(POLLIN))
            return count;
    }
}

ssize_t Wire::read(char* bytes, std::size_t size)
{
    size = std::min(size, m_allowedBytes);
    if (size == 0)
        return -1;
    if (m_unread.empty()) {
        const bool direct = size >= m_buffer.size();
        const ssize_t count = receive(direct ? std::span(bytes, size) : std::span<char>(m_buffer));
        if (count <= 0)
            return count;
        if (direct) {
            m_allowedBytes -= count;
            return count;
        }
        m_unread = {m_buffer.data(), static_cast<std::size_t>(count)};
    }
    size = m_unread.copy(bytes, size);
    m_unread.remove_prefix(size);
    m_allowedBytes -= size;
    return static_cast<ssize_t>(size);
}

bool Wire::readAll(std::span<char> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = read(bytes.data(), bytes.size());
        if (count <= 0)
            return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

bool Wire::send(std::string_view more)
{
    const std::string held = std::exchange(m_unsent, {});
    for (std::string_view first = held; !first.empty() || !more.empty();) {
        if (first.empty())
            std::swap(first, more);
        ssize_t count = 0;
        if (m_tls != nullptr) {
            count = SSL_write(m_tls, first.data(), static_cast<int>(first.size()));
            if (count <= 0 && !waitForTls(static_cast<int>(count)))
                return false;
        } else {
            std::array parts = {iovec{const_cast<char*>(first.data()), first.size()},
                                iovec{const_cast<char*>(more.data()), more.size()}};
            msghdr message{};
            message.msg_iov = parts.data();
            message.msg_iovlen = parts.size();
            count = ::sendmsg(m_socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
            if (count < 0 && (errno != EAGAIN || !waitFor(POLLOUT)))
                return false;
        }
        const std::size_t sent = std::max<ssize_t>(count, 0);
        more.remove_prefix(sent - std::min(sent, first.size()));
        first.remove_prefix(std::min(sent, first.size()));
    }
    return true;
}

ssize_t Wire::write(const char* bytes, std::size_t size)
{
    if (m_unsent.size() + size <= m_buffer.size())
        m_unsent.append(bytes, size);
    else if (!send({bytes, size}))
        return -1;
    return static_cast<ssize_t>(size);
}

void Wire::linger(std::chrono::milliseconds time)
{
    allow(time, 0);
    if (flush() && m_tls != nullptr && SSL_is_init_finished(m_tls) == 1)
        SSL_shutdown(m_tls);
    ERR_clear_error();
    ::shutdown(m_socket, SHUT_WR);
    while (waitFor(POLLIN) && ::recv(m_socket, m_buffer.data(), m_buffer.size(), MSG_DONTWAIT) > 0) {
    }
}

} // namespace weedscope::remote
