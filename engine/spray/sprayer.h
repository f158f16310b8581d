#pragma once

#include "engine/spray/spray_event.h"
#include "engine/spray/spray_settings.h"

#include <memory>

namespace weedscope {

/// Plans the spray events of all cameras, and sends them to the log and the broker. Any thread may call it.
class Sprayer {
public:
    /// Throws Error for wrong settings or a file that cannot be used. It connects, and reconnects, in the background.
    Sprayer(const SpraySettings& settings, const std::vector<std::string>& classes,
            double unsureBelow = defaultUnsureBelow);
    ~Sprayer();
    Sprayer(const Sprayer&) = delete;
    Sprayer& operator=(const Sprayer&) = delete;

    /// Returns the events, which are already on their way. It never waits for the broker or the log's reader.
    std::vector<SprayEvent> spray(const SprayFrame& frame);

    [[nodiscard]] SprayCounts counts() const;
    /// Why events do not get through just now, for the user; otherwise empty.
    [[nodiscard]] std::string trouble() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace weedscope
