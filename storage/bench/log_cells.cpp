#include "storage/bench/log_cells.h"

#include "engine/core/text.h"
#include "engine/core/times.h"

#include <algorithm>
#include <charconv>
#include <regex>
#include <vector>

namespace weedscope {
namespace {

// std::regex recurses once for each letter.
constexpr std::size_t longestCell = 80;

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

// The runs of letters and the runs of digits, in lower case.
std::vector<std::string> wordsOf(std::string_view text)
{
    std::vector<std::string> words;
    int previous = 0;
    for (const char letter : caseFolded(text)) {
        const int kind = isDigit(letter) ? 1 : (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0 ? 2 : 0;
        if (kind != 0 && kind != previous)
            words.emplace_back();
        if (kind != 0)
            words.back() += letter;
        previous = kind;
    }
    return words;
}

std::optional<double> valueOf(std::string text, char decimalMark)
{
    static const std::regex grouped(R"(-?[1-9]\d{0,2}(_\d{3})+(\.\d*)?)");
    for (char& letter : text)
        letter = letter == decimalMark                                        ? '.'
                 : std::string_view(".,' ").find(letter) != std::string::npos ? '_'
                                                                              : letter;
    if (text.find('_') != std::string::npos && std::regex_match(text, grouped))
        std::erase(text, '_');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

std::optional<std::chrono::sys_days> dayOf(const std::string& year, const std::string& month, const std::string& day)
{
    if ((year.size() != 2 && year.size() != 4) || month.size() > 2 || day.size() > 2)
        return std::nullopt;
    const std::chrono::year_month_day date =
        std::chrono::year(std::stoi(year) + (year.size() == 2 ? 2000 : 0)) / std::stoi(month) / std::stoi(day);
    return date.ok() ? std::optional(std::chrono::sys_days(date)) : std::nullopt;
}

// From 1, for a name or at least its first three letters; else 0.
int placeAmong(const std::string& word, std::initializer_list<std::string_view> names)
{
    const auto* name = std::ranges::find_if(names, [&](std::string_view each) { return each.starts_with(word); });
    return word.size() < 3 || name == names.end() ? 0 : static_cast<int>(name - names.begin()) + 1;
}

} // namespace

bool hasWord(std::string_view heading, std::initializer_list<std::string_view> words)
{
    const std::vector<std::string> own = wordsOf(heading);
    return std::ranges::find_first_of(own, words) != own.end();
}

bool mentions(std::string_view heading, std::initializer_list<std::string_view> parts)
{
    const std::string text = caseFolded(heading);
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

std::optional<double> wattsPerUnit(std::string_view text)
{
    if (hasWord(text, {"uw", "μw", "poweruw"}) || mentions(text, {"microwatt"}))
        return 1e-6;
    if (hasWord(text, {"mw"}) || mentions(text, {"milliwatt", "powermw"}))
        return 1e-3;
    if (hasWord(text, {"kw"}) || mentions(text, {"kilowatt", "powerkw"}))
        return 1e3;
    return hasWord(text, {"w", "watt", "watts", "powerw"}) ? std::optional(1.0) : std::nullopt;
}

std::optional<LogNumber> parseLogNumber(std::string_view cell)
{
    static const std::regex form(R"('?\+?(-?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:e[+-]?\d+)?) ?([^\d:;,./\t-]*))");
    const std::string text = caseFolded(cell);
    std::smatch parts;
    if (text.size() > longestCell || !std::regex_match(text, parts, form))
        return std::nullopt;
    LogNumber number{valueOf(parts[1], '.'), valueOf(parts[1], ','), parts[2]};
    return number.withPoint || number.withComma ? std::optional(number) : std::nullopt;
}

std::optional<LogDate> parseLogDate(std::string_view cell)
{
    std::vector<std::string> numbers;
    int month = 0;
    for (const std::string& word : wordsOf(cell)) {
        if (isDigit(word[0]))
            numbers.push_back(word);
        else if (const int named = placeAmong(word, {"january", "february", "march", "april", "may", "june", "july",
                                                     "august", "september", "october", "november", "december"}))
            month = named;
        else if (!hasWord(word, {"t", "at", "of", "st", "nd", "rd", "th"}) &&
                 !placeAmong(word, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}))
            return std::nullopt;
    }

    LogDate date;
    if (month != 0 && numbers.size() == 2) {
        const bool yearFirst = numbers[0].size() == 4;
        date.fill(dayOf(numbers[yearFirst ? 0 : 1], std::to_string(month), numbers[yearFirst ? 1 : 0]));
    } else if (month == 0 && numbers.size() == 1 && numbers[0].size() == 8 && numbers[0].starts_with("20")) {
        date.fill(dayOf(numbers[0].substr(0, 4), numbers[0].substr(4, 2), numbers[0].substr(6)));
    } else if (month == 0 && numbers.size() == 1 && numbers[0].size() == 5) {
        date.fill(spreadsheetDayZero + std::chrono::days(std::stoi(numbers[0])));
    } else if (month == 0 && numbers.size() == 3) {
        date = {dayOf(numbers[2], numbers[1], numbers[0]), dayOf(numbers[2], numbers[0], numbers[1]),
                dayOf(numbers[0], numbers[1], numbers[2])};
        if (numbers[0].size() == 4)
            date.fill(date[2]);
        else if (cell.find('.') != std::string_view::npos)
            date[1].reset(); // No country puts the month first between points.
    }
    return date == LogDate() ? std::nullopt : std::optional(date);
}

std::optional<LogStamp> parseLogStamp(std::string_view cell)
{
    static const std::regex compact(R"(^(20\d{6})[t _-]?(\d\d)(\d\d)(\d\d)(?!\d))");
    static const std::regex yearLast(R"((.+) (\d+:\d\d:\d\d(?: [a-z]+)*) (\d{4}))");
    static const std::regex form(R"('?(.*?[^\d:])??(\d{1,4}):([0-5]?\d)(?::([0-5]?\d(?:[.,]\d+)?))?)"
                                 R"( *(?:([ap])\.? ?m\.?)? *(z|utc|gmt)? *([+-]\d\d?(?::?\d\d)?)?)");
    if (cell.size() > longestCell)
        return std::nullopt;
    std::string text = caseFolded(trimmed(cell));
    if (text.find(':') == std::string::npos)
        text = std::regex_replace(text, compact, "$1 $2:$3:$4");
    else if (text[0] >= 'a') // As `date` prints it.
        text = std::regex_replace(text, yearLast, "$1 $3 $2");
    std::smatch parts;
    if (!std::regex_match(text, parts, form))
        return std::nullopt;

    LogStamp stamp{parseLogDate(parts.str(1)), 0, parts[4].matched};
    int hours = std::stoi(parts[2]);
    if ((parts[1].matched && (!stamp.date || hours > 23)) || (parts[5].matched && hours > 12))
        return std::nullopt;
    if (parts[5].matched)
        hours = hours % 12 + (parts[5] == "p" ? 12 : 0);
    stamp.seconds = 3600.0 * hours + 60 * std::stoi(parts[3]);
    if (stamp.hasSeconds)
        stamp.seconds += *valueOf(parts[4], parts.str(4).find(',') == std::string::npos ? '.' : ',');
    if (parts[6].matched || parts[7].matched) {
        stamp.utcOffsetSeconds = parts[7].matched ? parseUtcOffset(parts[7]) : 0;
        if (!stamp.utcOffsetSeconds)
            return std::nullopt;
    }
    return stamp;
}

} // namespace weedscope
