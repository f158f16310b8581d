#pragma once

#include <httplib.h>

#include <span>

namespace weedscope::remote {

/// A connection's bytes, plain or TLS, in place of cpp-httplib's own streams. Those limit neither the size of headers
/// nor the time of a whole message, and make two system calls for every 4 KiB.
class Wire : public httplib::Stream {
public:
    /// It owns neither. `tls` may be null.
    Wire(int socket, SSL* tls);

    /// From now on, reading and writing fail after this time, and reading after this many bytes.
    void allow(std::chrono::milliseconds time, std::size_t bytes);
    [[nodiscard]] bool isLate() const { return Clock::now() >= m_deadline; }

    bool acceptTls();
    bool readAll(std::span<char> bytes);
    /// Small writes are held back until this, or the next read, so that a message leaves in one piece.
    bool flush() { return send({}); }
    /// Ends our side, and drops what the peer still sends: closing on unread bytes would destroy our last answer.
    void linger(std::chrono::milliseconds time);

    ssize_t read(char* bytes, std::size_t size) override;
    ssize_t write(const char* bytes, std::size_t size) override;
    [[nodiscard]] bool is_readable() const override { return true; }
    [[nodiscard]] bool is_writable() const override { return true; }
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    [[nodiscard]] socket_t socket() const override { return m_socket; }

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool waitFor(short events) const;
    [[nodiscard]] bool waitForTls(int result) const;
    ssize_t receive(std::span<char> bytes);
    bool send(std::string_view more);

    int m_socket;
    SSL* m_tls;
    Clock::time_point m_deadline;
    std::size_t m_allowedBytes = 0;
    std::array<char, 4096> m_buffer = {};
    std::string_view m_unread;
    std::string m_unsent;
};

} // namespace weedscope::remote
