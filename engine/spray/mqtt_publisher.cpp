#include "engine/spray/mqtt_publisher.h"

#include "engine/core/error.h"
#include "engine/core/stopwatch.h"

#include <fmt/core.h>
#include <mosquitto.h>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <mutex>

namespace weedscope {
namespace {

using namespace std::chrono_literals;
using Client = std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)>;

constexpr int keepAliveSeconds = 5;
constexpr double connectingMs = 3000;
// The system gives up on bytes that the broker has not acknowledged by then, instead of sending them late.
constexpr int unacknowledgedMs = 1000;
constexpr std::size_t mostWaiting = 4096;

void require(int code)
{
    if (code != MOSQ_ERR_SUCCESS)
        throw Error(mosquitto_strerror(code));
}

} // namespace

/// Only its thread touches the client, and each connection has a new one, so nothing is left over from the last.
class MqttPublisher::Link {
public:
    explicit Link(MqttBroker broker) : m_broker(std::move(broker)) {}
    ~Link() { ::close(m_wake); }
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    void run()
    {
        [[maybe_unused]] static const int ready = mosquitto_lib_init();
        std::unique_lock lock(mutex);
        while (!stopping) {
            lock.unlock();
            std::string reason;
            try {
                serve();
            } catch (const Error& error) {
                reason = m_answer > 0 ? mosquitto_connack_string(m_answer) : error.what();
            }
            lock.lock();
            trouble = fmt::format("no connection to the broker at {}:{}: {}", m_broker.host, m_broker.port, reason);
            dropped += std::ssize(std::exchange(waiting, {}));
            changed.wait_for(lock, 500ms, [this] { return stopping; });
        }
        ended = true;
        changed.notify_all();
    }

    void wake() const { ::eventfd_write(m_wake, 1); }

    std::mutex mutex;
    std::condition_variable changed;
    std::vector<std::string> waiting;
    std::string trouble = "connecting to the broker";
    std::int64_t dropped = 0;
    bool stopping = false;
    bool ended = false;

private:
    static constexpr int noAnswer = -1;

    Client connect()
    {
        m_answer = noAnswer;
        Client client(mosquitto_new(nullptr, true, &m_answer), mosquitto_destroy);
        require(client ? MOSQ_ERR_SUCCESS : MOSQ_ERR_ERRNO);
        mosquitto_connect_callback_set(client.get(),
                                       [](mosquitto*, void* answer, int code) { *static_cast<int*>(answer) = code; });
        mosquitto_int_option(client.get(), MOSQ_OPT_TCP_NODELAY, 1);
        const MqttSettings& settings = m_broker.settings;
        if (!settings.user.empty())
            require(mosquitto_username_pw_set(client.get(), settings.user.c_str(),
                                              m_broker.password.empty() ? nullptr : m_broker.password.c_str()));
        if (m_broker.encrypted && settings.caFile.empty())
            require(mosquitto_int_option(client.get(), MOSQ_OPT_TLS_USE_OS_CERTS, 1));
        else if (m_broker.encrypted)
            require(mosquitto_tls_set(client.get(), settings.caFile.c_str(), nullptr, nullptr, nullptr, nullptr));
        require(mosquitto_connect_async(client.get(), m_broker.host.c_str(), m_broker.port, keepAliveSeconds));
        ::setsockopt(mosquitto_socket(client.get()), IPPROTO_TCP, TCP_USER_TIMEOUT, &unacknowledgedMs,
                     sizeof unacknowledgedMs);
        return client;
    }

    void awaitWork(mosquitto* client) const
    {
        std::array<pollfd, 2> files = {
            {{m_wake, POLLIN, 0},
             {mosquitto_socket(client), static_cast<short>(POLLIN | (mosquitto_want_write(client) ? POLLOUT : 0)), 0}}};
        ::poll(files.data(), files.size(), 100);
        eventfd_t wakes = 0;
        ::eventfd_read(m_wake, &wakes);
    }

    // Until it is stopped, or throws Error.
    void serve()
    {
        const Client client = connect();
        const Stopwatch sinceStart;
        for (bool last = false; !last;) {
            awaitWork(client.get());
            require(mosquitto_loop(client.get(), 0, 1));
            if (m_answer != 0 && sinceStart.elapsedMs() > connectingMs)
                throw Error("it does not answer");
            std::vector<std::string> messages;
            {
                const std::scoped_lock lock(mutex);
                if (m_answer == 0)
                    trouble.clear();
                messages.swap(waiting);
                last = stopping;
            }
            send(client.get(), messages);
        }
        mosquitto_disconnect(client.get());
    }

    void send(mosquitto* client, const std::vector<std::string>& messages)
    {
        for (auto message = messages.begin(); message != messages.end(); ++message) {
            const int code = mosquitto_publish(client, nullptr, m_broker.settings.topic.c_str(),
                                               static_cast<int>(message->size()), message->data(), 0, false);
            if (code != MOSQ_ERR_SUCCESS || mosquitto_want_write(client)) {
                const std::scoped_lock lock(mutex);
                dropped += messages.end() - message;
                throw Error(code != MOSQ_ERR_SUCCESS ? mosquitto_strerror(code) : "it does not keep up");
            }
        }
    }

    MqttBroker m_broker;
    int m_wake = ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    /// The broker's, to our connecting: 0 for yes.
    int m_answer = noAnswer;
};

MqttPublisher::MqttPublisher(MqttBroker broker)
    : m_link(std::make_shared<Link>(std::move(broker)))
    , m_thread([link = m_link] { link->run(); })
{
}

MqttPublisher::~MqttPublisher()
{
    std::unique_lock lock(m_link->mutex);
    m_link->stopping = true;
    m_link->changed.notify_all();
    m_link->wake();
    // Looking up a host's name cannot be broken off, so that thread is left to end by itself.
    const bool ended = m_link->changed.wait_for(lock, 1s, [this] { return m_link->ended; });
    lock.unlock();
    if (ended)
        m_thread.join();
    else
        m_thread.detach();
}

void MqttPublisher::publish(std::string message)
{
    const std::scoped_lock lock(m_link->mutex);
    if (!m_link->trouble.empty() || m_link->waiting.size() >= mostWaiting) {
        ++m_link->dropped;
        return;
    }
    m_link->waiting.push_back(std::move(message));
    m_link->wake();
}

std::int64_t MqttPublisher::dropped() const
{
    const std::scoped_lock lock(m_link->mutex);
    return m_link->dropped;
}

std::string MqttPublisher::trouble() const
{
    const std::scoped_lock lock(m_link->mutex);
    return m_link->trouble;
}

} // namespace weedscope
