#include "storage/bench/wall_power.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "storage/bench/benches.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

namespace weedscope {
namespace {

constexpr std::size_t fewestReadings = 2;

class Log {
public:
    explicit Log(std::vector<Reading> readings) : m_readings(std::move(readings))
    {
        std::vector<double> steps;
        for (std::size_t i = 1; i < m_readings.size(); ++i)
            if (const double step = m_readings[i].time - m_readings[i - 1].time; step > 0)
                steps.push_back(step);
        std::ranges::sort(steps);
        m_stepSeconds = steps.empty() ? 0 : quantileOf(steps, 0.5);
    }

    [[nodiscard]] double stepSeconds() const { return m_stepSeconds; }
    [[nodiscard]] Period period() const { return {m_readings.front().time, m_readings.back().time}; }
    [[nodiscard]] bool reaches(Period run) const { return run.end > period().start && run.start < period().end; }

    [[nodiscard]] std::span<const Reading> within(Period period) const
    {
        const auto first = std::ranges::lower_bound(m_readings, period.start, {}, &Reading::time);
        return {first, std::ranges::lower_bound(first, m_readings.end(), period.end, {}, &Reading::time)};
    }

    /// A reading may be the mean of the step before it, or be stamped with its time rounded down, so the first and the
    /// last step of a period could hold another load.
    [[nodiscard]] Period settled(Period period) const
    {
        return {period.start + m_stepSeconds, period.end - std::min(m_stepSeconds, 1.0)};
    }

    [[nodiscard]] std::optional<double> meanWatts(Period period, std::size_t atLeast) const
    {
        std::vector<double> watts;
        for (const Reading& reading : within(period))
            watts.push_back(*reading.watts);
        const bool hasGaps = static_cast<double>(watts.size() + 1) * m_stepSeconds < 0.8 * (period.end - period.start);
        if (watts.size() < atLeast || hasGaps || meanOf(watts).value <= 0)
            return std::nullopt;
        return meanOf(watts).value;
    }

private:
    std::vector<Reading> m_readings;
    double m_stepSeconds = 0;
};

Period timedRun(const Measurement& measurement)
{
    return measurement.repeats.empty() ? Period()
                                       : Period{measurement.repeats.front().start, measurement.repeats.back().end};
}

std::optional<Power> powerOf(const Measurement& measurement, const Log& log, const std::string& name)
{
    const Period run = log.settled(timedRun(measurement));
    const std::optional<double> watts = log.meanWatts(run, fewestReadings);
    if (!watts)
        return std::nullopt;
    std::vector<double> repeats;
    for (const Period& repeat : measurement.repeats)
        if (const auto mean = log.meanWatts({std::max(repeat.start, run.start), std::min(repeat.end, run.end)}, 1))
            repeats.push_back(*mean);
    Power power{Origin::Measured,
                "wall",
                name,
                {},
                estimateOf(*watts, repeats),
                log.meanWatts(log.settled(measurement.idle), 1)};
    for (const Period& period : {measurement.idle, timedRun(measurement)})
        std::ranges::copy(log.within(period), std::back_inserter(power.readings));
    return power;
}

std::string periodText(Period period)
{
    return fmt::format("from {:%F %T} to {:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(period.start)),
                       fmt::gmtime(static_cast<std::time_t>(period.end)));
}

} // namespace

Power enteredPower(double watts, std::optional<double> idleWatts)
{
    for (const double each : {watts, idleWatts.value_or(watts)})
        if (std::isnan(each) || each < leastWatts || each > mostWatts)
            throw Error(fmt::format("watts must be from {} to {}", leastWatts, mostWatts));
    if (idleWatts > watts)
        throw Error("the watts at idle are above those during the run; enter both as the meter showed them");
    return {Origin::Entered, "wall", "typed in", {}, Estimate{watts}, idleWatts};
}

void checkOneRealDevice(const Measurements& measurements)
{
    if (std::ranges::count(measurements, Origin::Simulated, &Measurement::timeOrigin) > 0)
        throw Error("a wall meter shows the power of the simulator, which says nothing of the simulated device");
    for (const Measurement& each : measurements)
        if (each.machine != measurements[0].machine || each.device != measurements[0].device)
            throw Error(
                "watts that are typed in belong to one device; choose the results of one engine and one machine");
}

Edit enterPower(const Project& project, const Measurements& measurements, const Power& power)
{
    checkOneRealDevice(measurements);
    return edit(project, [&] {
        for (const Measurement& each : measurements)
            addPower(project, each, power);
    });
}

Logged importWallLog(const Project& project, const Measurements& measurements, const std::filesystem::path& file,
                     LogClock clock)
{
    if (measurements.empty())
        throw FileError(project.file(), "it has no bench results to match the log with");
    for (const Measurement& each : measurements)
        clock.benches.emplace_back(each.idle.start, timedRun(each).end);
    const Log log(readWallLog(file, clock));

    std::vector<std::pair<const Measurement*, Power>> found;
    std::set<std::string> machines;
    std::size_t reached = 0;
    for (const Measurement& each : measurements) {
        if (!log.reaches(timedRun(each)) || each.timeOrigin == Origin::Simulated)
            continue;
        ++reached;
        machines.insert(each.machine);
        if (std::optional<Power> power = powerOf(each, log, "wall meter, " + validUtf8(file.filename().native())))
            found.emplace_back(&each, std::move(*power));
    }
    if (reached == 0)
        throw FileError(
            file, fmt::format("it runs {}, and the last bench result {}; check the meter's clock and its UTC offset",
                              periodText(log.period()), periodText(timedRun(measurements.back()))));
    if (machines.size() > 1)
        throw FileError(file, "benches ran on several machines in its time; choose the bench that it measured");
    const std::string shortfall = fmt::format(
        "{} of the {} results in its time got no watts: it has a gap or only zeros there, or they ran too briefly for "
        "its step of {:.3g} s, which needs at least {:.0f} seconds for each",
        reached - found.size(), reached, log.stepSeconds(), std::ceil((fewestReadings + 2) * log.stepSeconds()));
    if (found.empty())
        throw FileError(file, shortfall);
    Logged logged{edit(project,
                       [&] {
                           for (const auto& [measurement, power] : found)
                               addPower(project, *measurement, power);
                       }),
                  found.size(),
                  {}};
    if (found.size() < reached)
        logged.messages.push_back(file.string() + ": " + shortfall);
    return logged;
}

} // namespace weedscope
