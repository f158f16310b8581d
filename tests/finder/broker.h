#pragma once

#include "tests/support/fixtures.h"

#include <QProcess>
#include <QStandardPaths>
#include <fmt/core.h>
#include <mosquitto.h>

#include <netinet/in.h>
#include <pwd.h>
#include <unistd.h>

namespace weedscope::test {

/// A real broker on a free port of the loopback interface.
class Mosquitto {
public:
    explicit Mosquitto(const std::string& settings = "allow_anonymous true")
    {
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t length = sizeof address;
        const int probe = ::socket(AF_INET, SOCK_STREAM, 0);
        if (::bind(probe, reinterpret_cast<sockaddr*>(&address), length) == 0)
            ::getsockname(probe, reinterpret_cast<sockaddr*>(&address), &length);
        ::close(probe);
        port = ntohs(address.sin_port);
        m_scratch.write("conf", fmt::format("user {}\nlistener {} 127.0.0.1\n{}\n", ::getpwuid(::getuid())->pw_name,
                                            port, settings));
    }
    ~Mosquitto() { stop(); }
    Mosquitto(const Mosquitto&) = delete;
    Mosquitto& operator=(const Mosquitto&) = delete;

    bool start()
    {
        m_process.start(QStandardPaths::findExecutable("mosquitto", {"/usr/sbin", "/usr/bin"}),
                        {"-c", m_scratch.path("conf").c_str()});
        m_process.setReadChannel(QProcess::StandardError);
        QByteArray said;
        while (!said.contains(" running") && m_process.waitForReadyRead(30000))
            said += m_process.readAll();
        return said.contains(" running");
    }

    void stop()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    [[nodiscard]] std::string address(const char* scheme = "mqtt") const
    {
        return fmt::format("{}://127.0.0.1:{}", scheme, port);
    }

    int port = 0;

private:
    Scratch m_scratch;
    QProcess m_process;
};

/// Hears every topic from the end of its constructor on.
class Subscriber {
public:
    explicit Subscriber(const Mosquitto& broker)
    {
        mosquitto_lib_init();
        m_client = mosquitto_new(nullptr, true, this);
        mosquitto_subscribe_callback_set(m_client, [](mosquitto*, void* self, int, int, const int*) {
            static_cast<Subscriber*>(self)->m_subscribed = true;
        });
        mosquitto_message_callback_set(m_client, [](mosquitto*, void* self, const mosquitto_message* message) {
            static_cast<Subscriber*>(self)->heard.emplace_back(
                message->topic, std::string(static_cast<char*>(message->payload), message->payloadlen));
        });
        mosquitto_connect(m_client, "127.0.0.1", broker.port, 60);
        mosquitto_subscribe(m_client, nullptr, "#", 0);
        listenUntil([this] { return m_subscribed; });
    }
    ~Subscriber() { mosquitto_destroy(m_client); }
    Subscriber(const Subscriber&) = delete;
    Subscriber& operator=(const Subscriber&) = delete;

    bool hear(std::size_t count)
    {
        return listenUntil([&] { return heard.size() >= count; });
    }

    /// Topics and messages.
    std::vector<std::pair<std::string, std::string>> heard;

private:
    bool listenUntil(const std::function<bool()>& done)
    {
        return QTest::qWaitFor([&] { return mosquitto_loop(m_client, 10, 1) == MOSQ_ERR_SUCCESS && done(); }, 30000);
    }

    mosquitto* m_client = nullptr;
    bool m_subscribed = false;
};

} // namespace weedscope::test
