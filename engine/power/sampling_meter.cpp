#include "engine/power/sampling_meter.h"

#include "engine/core/stopwatch.h"
#include "engine/power/integrator.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace weedscope {
namespace {

constexpr std::chrono::milliseconds period(100);

// Drivers give zero for what they do not know.
std::optional<double> unlessZero(const Probe& probe)
{
    const std::optional<double> value = probe ? probe() : std::nullopt;
    return value == 0 ? std::nullopt : value;
}

void repeatUntil(const std::stop_token& stop, const std::function<void()>& action)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, period, [&] { return stop.stop_requested(); }))
        action();
}

} // namespace

Sampled SamplingMeter::during(const std::function<void()>& work)
{
    std::vector<Reading> readings;
    // The watch starts before the first read as it is looked at before each later one, so slow reads cancel out.
    const Stopwatch watch;
    Integrator integrator(m_sensor);
    const auto read = [&] {
        readings.push_back({unixSeconds(), integrator.read(watch.elapsedMs() / 1000), unlessZero(m_vitals.clockMhz),
                            unlessZero(m_vitals.celsius)});
    };
    {
        // Woken and joined at the brace, also when the work throws.
        const std::jthread sampler([&](const std::stop_token& stop) { repeatUntil(stop, read); });
        work();
    }
    read();
    Sampled sampled = integrator.result();
    sampled.readings = std::move(readings);
    return sampled;
}

} // namespace weedscope
