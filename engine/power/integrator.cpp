#include "engine/power/integrator.h"

#include <fmt/core.h>

#include <utility>

namespace weedscope {
namespace {

// A counter that is still for longer has stopped; it is not just between two ticks.
constexpr double stallSeconds = 1;

} // namespace

Integrator::Integrator(const Sensor& sensor)
    : m_sensor(sensor)
    , m_objection(sensor.objection ? sensor.objection() : "")
    , m_counts(counts())
{
}

std::optional<double> Integrator::read(double seconds)
{
    const std::optional<double> watts = m_sensor.counters.empty() ? readWatts(seconds) : readCounters(seconds);
    m_elapsedSeconds = seconds;
    return watts;
}

// Sensors tell of the recent past, so a reading stands for the time before it.
std::optional<double> Integrator::readWatts(double seconds)
{
    if (std::string objection = m_sensor.objection ? m_sensor.objection() : ""; !objection.empty()) {
        m_objection = std::move(objection);
        return std::nullopt;
    }
    const double watts = m_sensor.watts ? m_sensor.watts().value_or(0) : 0;
    if (watts <= 0)
        return std::nullopt;
    m_measured.joules += watts * (seconds - m_elapsedSeconds);
    m_measured.seconds += seconds - m_elapsedSeconds;
    return watts;
}

std::optional<double> Integrator::readCounters(double seconds)
{
    const std::vector<double> now = counts();
    if (now.empty())
        return std::nullopt;
    const std::vector<double> before = std::exchange(m_counts, now);
    Energy step{0, seconds - std::exchange(m_countedAt, seconds)};
    if (before.empty())
        return std::nullopt;
    for (std::size_t index = 0; index < now.size(); ++index) {
        const double wrap = now[index] < before[index] ? m_sensor.counters[index].rangeJoules.value_or(0) : 0;
        const double joules = now[index] - before[index] + wrap;
        if (joules < 0)
            return std::nullopt;
        step.joules += joules;
    }

    m_pending.joules += step.joules;
    m_pending.seconds += step.seconds;
    if (now[0] == before[0] || m_pending.seconds < shortestSeconds())
        return std::nullopt;
    const Energy span = std::exchange(m_pending, {});
    m_measured.joules += span.joules;
    m_measured.seconds += span.seconds;
    return span.joules / span.seconds;
}

// Empty if any cannot be read.
std::vector<double> Integrator::counts() const
{
    std::vector<double> joules;
    for (const EnergyCounter& counter : m_sensor.counters) {
        const std::optional<double> count = counter.joules();
        if (!count)
            return {};
        joules.push_back(*count);
    }
    return joules;
}

// Over less, one tick more or fewer changes the watts by more than a fifth.
double Integrator::shortestSeconds() const
{
    return m_sensor.counters.empty() ? 0 : 5 * m_sensor.listing.lagSeconds;
}

Sampled Integrator::result() const
{
    const auto none = [](const std::string& why) {
        return Sampled{{}, std::nullopt, fmt::format("{}, or {}", why, wallMeterRemedy)};
    };
    const std::string& name = m_sensor.listing.name;
    if (!m_sensor.listing.reason.empty())
        return {{}, std::nullopt, m_sensor.listing.reason};
    if (!m_objection.empty())
        return none(m_objection);
    if (m_elapsedSeconds < shortestSeconds())
        return none(fmt::format("the run was too short for {}; run for over {:g} s", name, shortestSeconds()));

    Energy total = m_measured;
    if (total.joules > 0 && m_pending.seconds < stallSeconds) {
        total.joules += m_pending.joules;
        total.seconds += m_pending.seconds;
    }
    if (total.joules <= 0 || total.seconds < m_elapsedSeconds / 2)
        return none(fmt::format("{} {} or could not be read for most of the run; choose another meter", name,
                                m_sensor.counters.empty() ? "read zero" : "did not advance"));
    return {{}, total.joules / total.seconds, {}};
}

} // namespace weedscope
