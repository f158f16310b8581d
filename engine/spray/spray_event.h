#pragma once

#include "engine/tracking/ground_shift.h"
#include "engine/tracking/named_box.h"

#include <span>

namespace weedscope {

inline constexpr double kmhPerMetrePerSecond = 3.6;

/// One frame's results, at the moment when they are known.
struct SprayFrame {
    /// From 0, left to right when facing forward.
    int camera = 0;
    std::int64_t frame = 0;
    Size size;
    BoxKind kind = BoxKind::Found;
    std::span<const NamedBox> boxes;
    /// What the camera's Tracker made of those boxes.
    std::span<const Followed> followed;
    /// Since the frame arrived.
    double ageMs = 0;
    /// From the position source, if it has a fresh fix. An entered speed goes before it.
    std::optional<double> metresPerSecond = {};
    GroundShift shift = {};
};

/// Open a lane's nozzle at `start`, and close it `durationMs` later.
struct SprayEvent {
    int lane = 0;
    /// Seconds since 1970.
    double issued = 0;
    double start = 0;
    double durationMs = 0;
    std::string species;
    double confidence = 0;
    int camera = 0;
    std::int64_t frame = 0;
    std::int64_t plant = 0;
    double ageMs = 0;
    double metresPerSecond = 0;

    [[nodiscard]] double end() const { return start + durationMs / 1000; }
};

/// One JSON object, without a line end.
std::string jsonOf(const SprayEvent& event);

/// Events, and the sightings of a chosen species that gave none, by cause.
struct SprayCounts {
    std::int64_t events = 0;
    std::int64_t stale = 0;
    /// The speed was unknown, or out of its limits.
    std::int64_t withoutSpeed = 0;
    /// The plant had passed the nozzles.
    std::int64_t tooLate = 0;
    /// Events that the broker or the log did not take.
    std::int64_t undelivered = 0;
    /// Frames whose ground was plainly not coming from the edge that is set to face forward.
    std::int64_t wrongWay = 0;
};

} // namespace weedscope
