#pragma once

#include "engine/spray/spray_settings.h"

namespace weedscope {

/// The settings of MQTT, read and checked.
struct MqttBroker {
    /// Throws Error for a wrong address or topic, or a file that cannot be read. The message never repeats the address,
    /// in case a password was put there.
    explicit MqttBroker(const MqttSettings& given);

    MqttSettings settings;
    std::string host;
    int port = 0;
    bool encrypted = false;
    std::string password;
};

} // namespace weedscope
