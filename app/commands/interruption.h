#pragma once

#include <thread>

namespace weedscope::commands {

/// While it lives, the first Ctrl+C or SIGTERM asks for a stop. A second ends the program at once.
class Interruption {
public:
    Interruption();

    static bool happened();
    /// Fires within a tenth of a second, since a signal handler may not do that itself.
    [[nodiscard]] std::stop_token stop() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_relay;
};

} // namespace weedscope::commands
