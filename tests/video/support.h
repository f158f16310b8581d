#pragma once

#include "engine/core/descriptor.h"
#include "tests/support/fixtures.h"

#include <QProcess>

#include <netinet/in.h>

#include <thread>

namespace weedscope::test {

/// Patient, for a loaded machine.
inline bool eventually(const std::function<bool()>& holds)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(40);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline)
            return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

/// Another program, for as long as this lasts. Its arguments are separated by spaces.
class Helper : public QProcess {
public:
    explicit Helper(const std::string& command) { startCommand(QString::fromStdString(command)); }
    ~Helper() override
    {
        kill();
        waitForFinished();
    }

    /// Throws if it fails.
    std::string output()
    {
        if (!waitForFinished(120'000) || exitCode() != 0)
            throw Error(program().toStdString() + " failed: " + readAllStandardError().toStdString());
        return readAllStandardOutput().toStdString();
    }
};

inline std::string ffmpeg(const std::string& arguments)
{
    return Helper("ffmpeg -nostdin -v error -y " + arguments).output();
}

/// A port on loopback that takes connections and says nothing.
class Listener {
public:
    Listener() : m_socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0))
    {
        sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof place;
        auto* any = reinterpret_cast<sockaddr*>(&place);
        if (::bind(m_socket.number(), any, size) != 0 || ::listen(m_socket.number(), 8) != 0 ||
            ::getsockname(m_socket.number(), any, &size) != 0)
            throw Error(systemReason());
        m_port = ntohs(place.sin_port);
    }

    [[nodiscard]] int port() const { return m_port; }
    [[nodiscard]] std::string place() const { return "127.0.0.1:" + std::to_string(m_port); }
    /// -1 if nobody has called.
    [[nodiscard]] int accept() const { return ::accept4(m_socket.number(), nullptr, nullptr, SOCK_CLOEXEC); }

private:
    Descriptor m_socket;
    int m_port = 0;
};

} // namespace weedscope::test
