#pragma once

#include "engine/power/meter.h"

#include <mutex>
#include <thread>

namespace weedscope {

/// What a meter says of work that has no set end.
struct FollowedPower {
    std::string meter;
    std::string scope;
    /// Over the last second, and since the start.
    std::optional<double> watts = {};
    std::optional<double> meanWatts = {};
    /// Why there are none.
    std::string reason = {};
};

/// Reads a meter second after second, on a thread of its own, and keeps only the last figure and the mean.
class PowerFollower {
public:
    explicit PowerFollower(std::shared_ptr<Meter> meter);

    /// Takes in the part of a second that has passed, and reads no more.
    void finish() { m_thread = {}; }
    [[nodiscard]] FollowedPower power() const;

private:
    void follow(const std::stop_token& stop);

    std::shared_ptr<Meter> m_meter;
    mutable std::mutex m_mutex;
    FollowedPower m_power;
    std::jthread m_thread;
};

} // namespace weedscope
