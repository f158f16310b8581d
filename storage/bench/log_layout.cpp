#include "storage/bench/log_layout.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "storage/bench/log_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace weedscope {
namespace {

using Columns = std::vector<std::size_t>;

bool namesOtherQuantity(std::string_view heading)
{
    return mentions(heading, {"apparent", "reactive", "factor", "hour", "watthr", "kwh", "powerwh", "powerva", "schein",
                              "blind", "faktor", "%"}) ||
           hasWord(heading, {"va", "kva", "var", "kvar", "pf", "wh", "kwh", "mwh", "ws", "h", "hr", "hrs", "dbm"}) ||
           (!wattsPerUnit(heading) && hasWord(heading, {"v", "mv", "a", "ma", "j", "voltage", "energy", "state"}));
}

bool namesPower(std::string_view heading)
{
    return !namesOtherQuantity(heading) &&
           (wattsPerUnit(heading) || nameKey(heading) == "p" || hasWord(heading, {"pwr"}) ||
            mentions(heading, {"power", "watt", "leistung", "puissance", "potencia", "potenza", "vermogen"}));
}

bool namesTime(std::string_view heading)
{
    return namesElapsedTime(heading) || mentions(heading, {"time", "date", "zeit", "temps", "epoch", "unix"}) ||
           hasWord(heading, {"t", "ts", "s", "sec", "secs", "seconds", "ms", "millis", "minutes", "hours"});
}

bool isValue(const std::string& cell)
{
    // "12V rail (W)" is a heading.
    const std::optional<LogNumber> number = parseLogNumber(cell);
    return (number && number->unit.size() <= std::string_view("watts").size()) || parseLogStamp(cell);
}

std::ptrdiff_t filledCells(const CsvRow& row)
{
    return std::ssize(row.cells) - std::ranges::count(row.cells, "");
}

Columns columnsWhere(const CsvRow& row, const std::function<bool(std::size_t)>& holds)
{
    Columns columns;
    for (std::size_t column = 0; column < row.cells.size(); ++column)
        if (holds(column))
            columns.push_back(column);
    return columns;
}

// Keeps those that are so, if any is.
void prefer(Columns& columns, const std::function<bool(std::size_t)>& holds)
{
    if (std::ranges::any_of(columns, holds))
        std::erase_if(columns, std::not_fn(holds));
}

Columns powerColumns(const CsvRow& headings, const CsvRow& row)
{
    const auto unitIn = [&](std::size_t column) { return parseLogNumber(row.cell(column)).value_or(LogNumber()).unit; };
    Columns columns = columnsWhere(row, [&](std::size_t column) {
        return namesPower(headings.cell(column)) ||
               (namesPower(unitIn(column)) && !namesOtherQuantity(headings.cell(column)));
    });
    prefer(columns, [&](std::size_t column) {
        return !mentions(headings.cell(column), {"min", "max", "peak", "limit", "rated"});
    });
    prefer(columns,
           [&](std::size_t column) { return wattsPerUnit(headings.cell(column)) || wattsPerUnit(unitIn(column)); });
    if (headings.cells.empty() && columns.empty() && filledCells(row) == 2)
        columns = {columnsWhere(row, [&](std::size_t column) { return !row.cells[column].empty(); }).back()};
    return columns;
}

// The columns that say most about the time.
Columns timeColumns(const CsvRow& headings, const CsvRow& row, std::size_t powerColumn)
{
    const auto stampIn = [&](std::size_t column) { return parseLogStamp(row.cell(column)); };
    const Columns numbers = columnsWhere(row, [&](std::size_t column) {
        return column != powerColumn && parseLogNumber(row.cell(column)) &&
               (headings.cells.empty() ? filledCells(row) == 2 : namesTime(headings.cell(column)));
    });
    Columns stamps = columnsWhere(row, [&](std::size_t column) { return stampIn(column).has_value(); });
    prefer(stamps, [&](std::size_t column) { return !namesElapsedTime(headings.cell(column)); });
    prefer(stamps, [&](std::size_t column) { return stampIn(column)->date.has_value(); });
    prefer(stamps, [&](std::size_t column) { return stampIn(column)->utcOffsetSeconds.has_value(); });

    if (stamps.empty() || !stampIn(stamps[0])->date)
        for (const std::size_t column : numbers)
            if (parseLogNumber(row.cell(column))->either() >= 1e9)
                return {column};
    if (stamps.empty())
        return numbers.empty() ? Columns() : Columns{numbers[0]};

    Columns columns{stamps[0]};
    const Columns dates = columnsWhere(row, [&](std::size_t column) {
        return !stampIn(column) && (hasWord(headings.cell(column), {"date", "datum"}) ||
                                    (parseLogDate(row.cell(column)) && !parseLogNumber(row.cell(column))));
    });
    if (!stampIn(stamps[0])->date && !dates.empty() && !namesElapsedTime(headings.cell(stamps[0])))
        columns.insert(columns.begin(), dates[0]);
    for (std::size_t column = stamps[0] + 1; column < row.cells.size(); ++column)
        if (const std::string key = nameKey(row.cells[column]);
            key == "am" || key == "pm" || (mentions(headings.cell(column), {"zone", "utc offset"}) && !stampIn(column)))
            columns.push_back(column);
    return columns;
}

// A row of words may be a title, the headings or their units.
void noteWords(LogLayout& layout, const CsvRow& row)
{
    const bool hasPower = std::ranges::any_of(layout.headings.cells, namesPower);
    const bool areUnits = hasPower && std::ranges::any_of(row.cells, [](const std::string& cell) {
                              return cell.size() <= 4 && wattsPerUnit(cell);
                          });
    if (areUnits && row.number == layout.firstRow && row.cells.size() <= layout.headings.cells.size()) {
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            layout.headings.cells[column] += ' ' + row.cells[column];
    } else if (filledCells(row) >= 2 &&
               (!hasPower || std::ranges::any_of(row.cells, namesPower) || std::ranges::any_of(row.cells, namesTime))) {
        layout.headings = row;
    } else {
        return;
    }
    layout.firstRow = row.number + 1;
}

} // namespace

bool namesElapsedTime(std::string_view heading)
{
    return mentions(heading, {"elapsed", "duration", "runtime", "run time", "uptime", "relative", "since start"});
}

std::string LogLayout::timeIn(const CsvRow& row) const
{
    std::string text;
    for (const std::size_t column : timeColumns)
        text.append(row.cell(column)).push_back(' ');
    return std::string(trimmed(text));
}

LogLayout findLogLayout(const std::filesystem::path& file, std::string_view text)
{
    constexpr std::size_t sampleBytes = 1 << 16;
    // The comma is last, because it also parts decimals and dates.
    for (const char separator : {'\t', ';', '|', ','}) {
        LogLayout layout;
        layout.separator = separator;
        for (const CsvRow& row : parseCsv(text.substr(0, sampleBytes), separator)) {
            if (row.cells.size() > 1024)
                continue;
            if (std::ranges::none_of(row.cells, isValue)) {
                noteWords(layout, row);
                continue;
            }
            const Columns power = powerColumns(layout.headings, row);
            if (power.empty() || !parseLogNumber(row.cell(power[0])))
                continue;
            layout.powerColumn = power[0];
            layout.timeColumns = timeColumns(layout.headings, row, power[0]);
            if (layout.timeColumns.empty())
                continue;
            if (power.size() > 1)
                throw FileError(file, fmt::format("the watts could be in column {} (\"{}\") or {} (\"{}\"); delete the "
                                                  "one that is not the machine's",
                                                  power[0] + 1, layout.headings.cell(power[0]), power[1] + 1,
                                                  layout.headings.cell(power[1])));
            if (layout.headings.cells.empty())
                layout.firstRow = row.number;
            return layout;
        }
    }
    throw FileError(file, "no row has both a time, such as 2027-01-04 14:05:00, and watts; head their columns \"Time\" "
                          "and \"Power (W)\"");
}

} // namespace weedscope
