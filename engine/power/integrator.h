#pragma once

#include "engine/power/sensor.h"

namespace weedscope {

/// Adds up the energy that a sensor sees from this object's making, which is second 0.
class Integrator {
public:
    explicit Integrator(const Sensor& sensor);

    /// Reads the sensor. Gives the watts since it last gave any, if there is something new to tell.
    std::optional<double> read(double seconds);

    /// The mean up to the last read, or why there is none. Leaves the readings empty.
    [[nodiscard]] Sampled result() const;

private:
    std::optional<double> readCounters(double seconds);
    std::optional<double> readWatts(double seconds);
    [[nodiscard]] std::vector<double> counts() const;
    [[nodiscard]] double shortestSeconds() const;

    struct Energy {
        double joules = 0;
        double seconds = 0;
    };

    const Sensor& m_sensor;
    std::string m_objection;
    double m_elapsedSeconds = 0;
    Energy m_measured;
    /// The counters when they were last read, and when that was.
    std::vector<double> m_counts;
    double m_countedAt = 0;
    /// What they have counted since read() last gave watts.
    Energy m_pending;
};

} // namespace weedscope
