#pragma once

#include "storage/labels/csv_reader.h"

namespace weedscope {

/// Where a wall meter's log has its times and its watts.
struct LogLayout {
    char separator = ',';
    /// With the units, where they have a row of their own. None in a log of two bare columns.
    CsvRow headings;
    /// The number of the first row after them.
    std::size_t firstRow = 0;
    std::size_t powerColumn = 0;
    /// In the order in which they make up a time: perhaps the date, the time, perhaps AM or PM and the zone.
    std::vector<std::size_t> timeColumns;

    /// The time columns' cells, as one text.
    [[nodiscard]] std::string timeIn(const CsvRow& row) const;
};

/// Throws FileError.
LogLayout findLogLayout(const std::filesystem::path& file, std::string_view text);

/// Whether a heading says that its times count from the log's start.
bool namesElapsedTime(std::string_view heading);

} // namespace weedscope
