#pragma once

#include "engine/spray/mqtt_broker.h"

#include <memory>
#include <thread>

namespace weedscope {

/// Publishes from a thread of its own, at most once and never retained. A message goes out at once or not at all:
/// none waits for a connection.
class MqttPublisher {
public:
    explicit MqttPublisher(MqttBroker broker);
    ~MqttPublisher();
    MqttPublisher(const MqttPublisher&) = delete;
    MqttPublisher& operator=(const MqttPublisher&) = delete;

    void publish(std::string message);

    [[nodiscard]] std::int64_t dropped() const;
    /// Empty while it is connected.
    [[nodiscard]] std::string trouble() const;

private:
    class Link;
    std::shared_ptr<Link> m_link;
    std::thread m_thread;
};

} // namespace weedscope
