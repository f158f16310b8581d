#include "storage/bench/log_times.h"

#include "engine/core/text.h"
#include "storage/bench/log_cells.h"
#include "storage/bench/log_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

namespace weedscope {
namespace {

using Times = std::vector<double>;

constexpr double day = 86400;

double midnightOf(std::chrono::sys_days date)
{
    return day * static_cast<double>(date.time_since_epoch().count());
}

double zoneOffsetAt(double time)
{
    const auto whole = static_cast<std::time_t>(time);
    std::tm local{};
    localtime_r(&whole, &local);
    return static_cast<double>(local.tm_gmtoff);
}

class TimeReader {
public:
    TimeReader(const LogColumn& column, const LogClock& clock) : m_column(column), m_clock(clock)
    {
        tzset();
        // As in "Time (UTC)" or "Time, GMT+02:00".
        if (const std::string heading = caseFolded(column.heading); hasWord(heading, {"utc", "gmt"})) {
            const std::size_t at = std::min(heading.find("utc"), heading.find("gmt"));
            const std::string zone = heading.substr(at, heading.find_first_not_of("0123456789+-: ", at + 3) - at);
            if (const std::optional<LogStamp> stamp = parseLogStamp("0:00 " + zone))
                m_offset = stamp->utcOffsetSeconds;
        }
    }

    [[nodiscard]] Times fromNumbers(char decimalMark) const
    {
        Times times;
        for (const LogCell& cell : m_column.cells) {
            const std::optional<LogNumber> number = parseLogNumber(cell.text);
            if (!number || number->either() < 0)
                throw m_column.fault(times.size(), "is not a time like the first");
            const double value =
                (decimalMark == ',' ? number->withComma : number->withPoint).value_or(number->either());
            times.push_back(value * (value >= 1e9 ? 1 : secondsPerUnit(number->unit, times.size())));
        }
        const bool isUnix = times[0] >= 1e9;
        // A spreadsheet's day numbers, from 2009 to 2091.
        const bool isSerial = times[0] > 40000 && times[0] < 70000 && std::abs(times.back() - times[0]) < 7 &&
                              std::ranges::any_of(
                                  times, [](double time) { return time != std::floor(time); }) &&
                              !namesElapsedTime(m_column.heading) && !hasWord(m_column.heading, {"s", "seconds"});
        const double start = isUnix || isSerial ? 0 : startTime();
        for (std::size_t index = 0; index < times.size(); ++index) {
            double& time = times[index];
            if ((time >= 1e9) != isUnix || (isSerial && std::abs(time - 55000) > 15000))
                throw m_column.fault(index, "is not a time like the first");
            while (time >= 1e11)
                time /= 1000;
            if (isUnix && (time < 1e9 || time > 5e9))
                throw m_column.fault(index, "is not a Unix time in seconds or milliseconds");
            time = isSerial ? toUtc(midnightOf(spreadsheetDayZero) + time * day, {}, index) : start + time;
        }
        return times;
    }

    [[nodiscard]] Times fromStamps() const
    {
        std::vector<LogStamp> stamps;
        for (const LogCell& cell : m_column.cells) {
            const std::optional<LogStamp> stamp = parseLogStamp(cell.text);
            if (!stamp || (!stamps.empty() && stamp->date.has_value() != stamps[0].date.has_value()))
                throw m_column.fault(stamps.size(), "is not a time; write all of them as 2027-01-04 14:05:00");
            if (!stamps.empty() && !stamp->hasSeconds && !stamps.back().hasSeconds &&
                stamp->seconds == stamps.back().seconds && stamp->date == stamps.back().date)
                throw m_column.fault(stamps.size(), "has lost its seconds; save the log with them");
            stamps.push_back(*stamp);
        }
        if (stamps[0].date)
            return fromDates(stamps);
        // A log that begins at 00:00:00 is a stopwatch's, unless it is said to begin at midnight.
        const bool beginsAtZero = stamps[0].seconds < 60 && (m_clock.start.empty() || startStamp().seconds >= 60);
        return beginsAtZero || namesElapsedTime(m_column.heading) ? fromStopwatch(stamps) : fromTimesOfDay(stamps);
    }

private:
    [[nodiscard]] double secondsPerUnit(const std::string& ownUnit, std::size_t index) const
    {
        const std::string& unit = ownUnit.empty() ? m_column.heading : ownUnit;
        if (hasWord(unit, {"ms", "msec"}) || mentions(unit, {"milli"}))
            return 1e-3;
        if (hasWord(unit, {"us", "μs"}) || mentions(unit, {"micro"}))
            return 1e-6;
        if (hasWord(unit, {"min", "mins", "minutes"}))
            return 60;
        if (hasWord(unit, {"h", "hr", "hrs", "hours"}))
            return 3600;
        if (!ownUnit.empty() && !hasWord(unit, {"s", "sec", "seconds"}))
            throw m_column.fault(index, "is not in s, ms, min or h");
        return 1;
    }

    [[nodiscard]] double toUtc(double shown, std::optional<int> ownOffset, std::size_t index) const
    {
        if (ownOffset || m_offset)
            return shown - (ownOffset ? *ownOffset : *m_offset);
        std::set<double> meanings;
        for (const double offset : {zoneOffsetAt(shown - day), zoneOffsetAt(shown + day)})
            if (zoneOffsetAt(shown - offset) == offset)
                meanings.insert(shown - offset);
        if (meanings.size() != 1)
            throw m_column.fault(index, "is in the hour when the clocks change; give the log's offset from UTC");
        return *meanings.begin();
    }

    [[nodiscard]] LogStamp startStamp() const
    {
        if (m_clock.start.empty())
            throw m_column.fault(0, "counts from the start of the log, so the log's start time must be given");
        const std::optional<LogStamp> stamp = parseLogStamp(m_clock.start);
        if (!stamp || !stamp->date || !(*stamp->date)[0] || (*stamp->date)[0] != (*stamp->date)[2])
            throw FileError(m_column.file,
                            fmt::format("the log's start time \"{}\" is not like 2027-01-04T14:05:00", m_clock.start));
        return *stamp;
    }

    [[nodiscard]] double startTime() const
    {
        const LogStamp start = startStamp();
        return toUtc(midnightOf(*(*start.date)[0]) + start.seconds, start.utcOffsetSeconds, 0);
    }

    [[nodiscard]] bool meetsABench(double from, double to) const
    {
        return std::ranges::any_of(m_clock.benches,
                                   [&](const auto& bench) { return from <= bench.second && to >= bench.first; });
    }

    [[nodiscard]] Times fromDates(const std::vector<LogStamp>& stamps) const
    {
        std::set<Times> meanings;
        std::size_t furthest = 0;
        for (std::size_t order = 0; order < LogDate().size(); ++order) {
            Times shown;
            for (auto stamp = stamps.begin(); stamp != stamps.end() && (*stamp->date)[order]; ++stamp)
                shown.push_back(midnightOf(*(*stamp->date)[order]) + stamp->seconds);
            furthest = std::max(furthest, shown.size());
            if (shown.size() == stamps.size())
                meanings.insert(std::move(shown));
        }
        if (meanings.empty())
            throw m_column.fault(furthest, "has its day and month in another order than the rows above");
        // Within a day, which is more than any time zone's offset.
        if (meanings.size() > 1)
            std::erase_if(meanings, [&](const Times& shown) {
                return std::ranges::none_of(shown, [&](double time) { return meetsABench(time - day, time + day); });
            });
        if (meanings.size() != 1)
            throw m_column.fault(0, "could have the day or the month first, and the benches' dates do not settle it; "
                                    "write the dates as 2027-01-04");
        Times times = *meanings.begin();
        for (std::size_t index = 0; index < times.size(); ++index)
            times[index] = toUtc(times[index], stamps[index].utcOffsetSeconds, index);
        return times;
    }

    [[nodiscard]] Times fromStopwatch(const std::vector<LogStamp>& stamps) const
    {
        const double start = startTime();
        Times times;
        for (const LogStamp& stamp : stamps) {
            if (!stamp.hasSeconds)
                throw m_column.fault(times.size(), "could be hours or minutes; write elapsed times as 0:01:30");
            times.push_back(start + stamp.seconds);
        }
        return times;
    }

    // Seconds since the midnight before the first row, whether the oldest or the newest row comes first.
    [[nodiscard]] Times acrossMidnights(const std::vector<LogStamp>& stamps) const
    {
        std::ptrdiff_t rising = 0;
        for (std::size_t index = 1; index < stamps.size(); ++index) {
            const double step = std::remainder(stamps[index].seconds - stamps[index - 1].seconds, day);
            rising += step > 0 ? 1 : step < 0 ? -1 : 0;
        }
        const double direction = rising < 0 ? -1 : 1;
        Times shown;
        double midnight = 0;
        for (const LogStamp& stamp : stamps) {
            const double back = shown.empty() ? 0 : direction * (shown.back() - midnight - stamp.seconds);
            if (stamp.seconds > day)
                throw m_column.fault(shown.size(), "is not a time of day; if it is elapsed time, head it \"Elapsed\"");
            if (back > day / 2)
                midnight += direction * day;
            else if (back > 60)
                throw m_column.fault(shown.size(), "is out of order, so its day cannot be told; add the dates");
            shown.push_back(midnight + stamp.seconds);
        }
        return shown;
    }

    // The midnight, by the meter's clock, from which such seconds count.
    [[nodiscard]] double firstMidnight(const Times& shown, std::optional<int> ownOffset) const
    {
        const auto [first, last] = std::ranges::minmax(shown);
        if (!m_clock.start.empty()) {
            const LogStamp start = startStamp();
            if (std::abs(std::remainder(start.seconds - first, day)) > 3600)
                throw m_column.fault(0, "is far from the log's start time; if it is elapsed time, head it \"Elapsed\"");
            return midnightOf(*(*start.date)[0]) + day * std::round((start.seconds - first) / day);
        }
        std::set<double> midnights;
        for (const auto& [from, to] : m_clock.benches) {
            const double offset = ownOffset ? *ownOffset : m_offset ? *m_offset : zoneOffsetAt(from);
            const auto latest = static_cast<std::int64_t>(std::floor((to + offset - first) / day));
            for (std::int64_t date = latest; day * date + last >= from + offset; --date)
                midnights.insert(day * date);
        }
        if (midnights.size() != 1)
            throw m_column.fault(
                0, fmt::format("has no date, and {}; check the offset from UTC, or give the log's start time",
                               midnights.empty() ? "no bench ran at the log's times of day"
                                                 : "the benches fit more than one day"));
        return *midnights.begin();
    }

    [[nodiscard]] Times fromTimesOfDay(const std::vector<LogStamp>& stamps) const
    {
        Times times = acrossMidnights(stamps);
        const double midnight = firstMidnight(times, stamps[0].utcOffsetSeconds);
        for (std::size_t index = 0; index < times.size(); ++index)
            times[index] = toUtc(midnight + times[index], stamps[index].utcOffsetSeconds, index);
        return times;
    }

    const LogColumn& m_column;
    const LogClock& m_clock;
    std::optional<int> m_offset = m_clock.utcOffsetSeconds;
};

} // namespace

FileError LogColumn::fault(std::size_t index, std::string_view cause) const
{
    return {file,
            fmt::format("row {}: \"{}\" {}", cells[index].row, validUtf8(cells[index].text.substr(0, 80)), cause)};
}

std::vector<double> readLogTimes(const LogColumn& column, const LogClock& clock, char decimalMark)
{
    const TimeReader reader(column, clock);
    const std::string& first = column.cells[0].text;
    Times times =
        parseLogNumber(first) && !parseLogStamp(first) ? reader.fromNumbers(decimalMark) : reader.fromStamps();
    if (times.size() > 1 && std::ranges::min(times) == std::ranges::max(times))
        throw column.fault(0, "is the time of every row; save the log with its times in full");
    return times;
}

} // namespace weedscope
