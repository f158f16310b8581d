#include "storage/bench/wall_log.h"

#include "engine/core/text.h"
#include "storage/bench/log_cells.h"
#include "storage/bench/log_layout.h"
#include "storage/bench/log_times.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace weedscope {
namespace {

// As meters and spreadsheets write "no value".
bool isBlank(std::string_view cell)
{
    constexpr std::array blanks = {"",     "?",   "–",    "—",    "na",          "n/a",
                                   "#n/a", "nan", "null", "none", "unavailable", "unknown"};
    return std::ranges::find(blanks, nameKey(cell)) != blanks.end();
}

// The rows that should each hold a reading: no gaps, comments or headings again, and no notes or totals below.
std::vector<CsvRow> readingRows(std::string_view text, const LogLayout& layout)
{
    std::vector<CsvRow> rows = parseCsv(text, layout.separator);
    const std::string heading = nameKey(layout.headings.cell(layout.powerColumn));
    std::erase_if(rows, [&](const CsvRow& row) {
        const std::string_view power = row.cell(layout.powerColumn);
        return row.number < layout.firstRow || isBlank(power) || nameKey(power) == heading ||
               (row.cells[0].starts_with('#') && !parseLogNumber(power));
    });
    const auto isNote = [&](const CsvRow& row) {
        const std::string time = layout.timeIn(row);
        const bool beginsWithDigit = time.find_first_of("0123456789") == 0;
        return !parseLogStamp(time) && !(beginsWithDigit && parseLogNumber(row.cell(layout.powerColumn)));
    };
    while (!rows.empty() && isNote(rows.back()))
        rows.pop_back();
    return rows;
}

// The mark that a cell such as 12,5 or 1,234.5 shows to be decimal, or 0.
char decimalMarkOf(std::string_view cell)
{
    const std::optional<LogNumber> number = parseLogNumber(cell);
    return !number || (number->withPoint && number->withComma) ? '\0' : number->withPoint ? '.' : ',';
}

// The watts' own cells speak first, then the other columns; 0 if none does.
char findDecimalMark(std::span<const CsvRow> rows, std::size_t powerColumn)
{
    for (const CsvRow& row : rows)
        if (const char mark = decimalMarkOf(row.cell(powerColumn)))
            return mark;
    for (const CsvRow& row : rows.first(std::min<std::size_t>(rows.size(), 100)))
        for (const std::string& cell : row.cells)
            if (const char mark = decimalMarkOf(cell))
                return mark;
    return '\0';
}

double wattsIn(const LogColumn& column, std::size_t index, char decimalMark, char usualMark)
{
    const std::string& text = column.cells[index].text;
    const std::optional<LogNumber> number = parseLogNumber(text);
    if (!number)
        throw column.fault(index, "is not a number of watts");
    const std::optional<double> unit = wattsPerUnit(number->unit.empty() ? column.heading : number->unit);
    if (!unit && !number->unit.empty())
        throw column.fault(index, "is not in W, mW or kW");
    if (!unit && column.heading.find_first_of("([") != std::string::npos)
        throw column.fault(index, fmt::format("is under \"{}\", which names none of W, mW and kW", column.heading));

    // With nothing else to go by, 5.123 is as such files usually mean it; but milliwatts do run into thousands.
    const bool isAmbiguous = number->withPoint && number->withComma && number->withPoint != number->withComma;
    if (isAmbiguous && !decimalMark && (text.find(usualMark) == std::string::npos || unit.value_or(1) < 1))
        throw column.fault(index, fmt::format("could be {} or {}; save the log without thousands separators, or with "
                                              "another number of decimals",
                                              *number->withPoint, *number->withComma));
    const char mark = decimalMark ? decimalMark : usualMark;
    const double watts =
        (mark == ',' ? number->withComma : number->withPoint).value_or(number->either()) * unit.value_or(1);
    if (watts < 0)
        throw column.fault(index, "is negative; a machine only draws power");
    if (watts > 1e6)
        throw column.fault(index, "is over a megawatt; the meter may have been out of range");
    return watts;
}

} // namespace

std::vector<Reading> readWallLog(const std::filesystem::path& file, const LogClock& clock)
{
    const std::string text = readCsvText(file);
    const LogLayout layout = findLogLayout(file, text);
    const std::vector<CsvRow> rows = readingRows(text, layout);
    if (rows.empty())
        throw FileError(file, "no row has both a time, such as 2027-01-04 14:05:00, and watts");

    LogColumn times{file, layout.timeIn(layout.headings)};
    LogColumn power{file, std::string(layout.headings.cell(layout.powerColumn))};
    const std::size_t width = std::max(layout.headings.cells.size(), layout.powerColumn + 1);
    for (const CsvRow& row : rows) {
        times.cells.push_back({row.number, layout.timeIn(row)});
        power.cells.push_back({row.number, std::string(row.cell(layout.powerColumn))});
        if (layout.separator == ',' && parseLogNumber(row.cell(width)))
            throw FileError(file, fmt::format("row {}: \"{}\" is beyond the last column, so a decimal comma may have "
                                              "split a number; save the log with semicolons",
                                              row.number, row.cell(width)));
    }

    const char decimalMark = findDecimalMark(rows, layout.powerColumn);
    const char usualMark = layout.separator == ';' ? ',' : '.';
    const std::vector<double> seconds = readLogTimes(times, clock, decimalMark ? decimalMark : usualMark);
    std::vector<Reading> readings;
    for (std::size_t index = 0; index < rows.size(); ++index)
        if (const double watts = wattsIn(power, index, decimalMark, usualMark); watts > 0)
            readings.push_back({seconds[index], watts});
    if (readings.empty())
        throw FileError(file, "every row has zero watts; was the machine plugged into the meter?");
    std::ranges::stable_sort(readings, {}, &Reading::time);
    return readings;
}

} // namespace weedscope
