#pragma once

#include "engine/geo/position.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace weedscope {

struct Fix {
    Position position;
    /// Over the ground.
    std::optional<double> metresPerSecond = {};
    /// Of travel, in degrees clockwise from true north.
    std::optional<double> heading = {};
    std::chrono::steady_clock::time_point arrival = {};

    /// Where the receiver is at another moment, if it holds its speed and heading.
    [[nodiscard]] Position positionAt(std::chrono::steady_clock::time_point moment) const;
};

struct PositionStatus {
    /// The newest, unless it is stale or the receiver has since said that it has none.
    std::optional<Fix> fix;
    /// Why there is none.
    std::string reason;
};

/// Follows a receiver on a thread of its own, and opens it again when it is lost. Destroying it stops that promptly.
/// Any thread may call it.
class PositionSource {
public:
    /// `address` is `gpsd`, `gpsd://HOST[:PORT]`, or for NMEA `tcp://HOST:PORT`, a serial device with an optional
    /// `@BAUD`, a FIFO, or a log, which plays at its own pace. Throws Error if it is none of these; never waits.
    explicit PositionSource(const std::string& address,
                            std::chrono::milliseconds staleAfter = std::chrono::milliseconds(2000));
    ~PositionSource();

    [[nodiscard]] PositionStatus status() const;

private:
    struct Following;

    std::unique_ptr<Following> m_following;
};

} // namespace weedscope
