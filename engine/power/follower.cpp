#include "engine/power/follower.h"

#include "engine/core/stopwatch.h"
#include "engine/power/sensor.h"

#include <condition_variable>

namespace weedscope {
namespace {

// Only a bench can take a wall meter's figures.
std::string withoutWallMeter(std::string reason)
{
    for (const char* joint : {"; ", ", or "})
        if (const std::string remedy = joint + std::string(wallMeterRemedy); reason.ends_with(remedy))
            reason.resize(reason.size() - remedy.size());
    return reason;
}

} // namespace

PowerFollower::PowerFollower(std::shared_ptr<Meter> meter) : m_meter(std::move(meter))
{
    const MeterListing listing = m_meter->listing();
    m_power = {.meter = listing.name, .scope = listing.scope, .reason = withoutWallMeter(listing.reason)};
    if (listing.reason.empty())
        m_thread = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

FollowedPower PowerFollower::power() const
{
    const std::scoped_lock lock(m_mutex);
    return m_power;
}

void PowerFollower::follow(const std::stop_token& stop)
{
    double millijoules = 0;
    double coveredMs = 0;
    std::condition_variable_any sleeper;
    while (!stop.stop_requested()) {
        const Stopwatch watch;
        const Sampled sampled = m_meter->during([&] {
            std::unique_lock lock(m_mutex);
            sleeper.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
        });
        const std::scoped_lock lock(m_mutex);
        m_power.watts = sampled.watts;
        m_power.reason = withoutWallMeter(sampled.reason);
        if (sampled.watts) {
            const double ms = watch.elapsedMs();
            millijoules += *sampled.watts * ms;
            coveredMs += ms;
            m_power.meanWatts = millijoules / coveredMs;
        }
    }
}

} // namespace weedscope
