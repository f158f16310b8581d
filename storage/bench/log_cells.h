#pragma once

#include <array>
#include <chrono>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace weedscope {

/// Whether a heading has one of these lower-case words, as a word of its own.
bool hasWord(std::string_view heading, std::initializer_list<std::string_view> words);
/// Whether it has one of these lower-case texts anywhere.
bool mentions(std::string_view heading, std::initializer_list<std::string_view> parts);

/// The watts in one of the unit that a text names, as "Power (kW)" does.
std::optional<double> wattsPerUnit(std::string_view text);

/// A number as it is written, such as "1.234,5 W".
struct LogNumber {
    /// With a point, or a comma, as the decimal mark. Only the likes of 1,234 have two different values.
    std::optional<double> withPoint;
    std::optional<double> withComma;
    /// What follows it, in lower case.
    std::string unit;

    [[nodiscard]] double either() const { return withPoint ? *withPoint : *withComma; }
};

std::optional<LogNumber> parseLogNumber(std::string_view cell);

/// From which spreadsheets count days.
inline constexpr std::chrono::sys_days spreadsheetDayZero = std::chrono::year(1899) / 12 / 30;

/// The day that a date means as day-month-year, month-day-year and year-month-day, where it can be read so.
using LogDate = std::array<std::optional<std::chrono::sys_days>, 3>;

std::optional<LogDate> parseLogDate(std::string_view cell);

/// Hours and minutes, with whatever else is given.
struct LogStamp {
    std::optional<LogDate> date = {};
    /// Since midnight. Without a date, it may be an elapsed time of more than a day.
    double seconds = 0;
    bool hasSeconds = true;
    std::optional<int> utcOffsetSeconds = {};
};

std::optional<LogStamp> parseLogStamp(std::string_view cell);

} // namespace weedscope
