#pragma once

#include "engine/core/error.h"
#include "storage/bench/wall_log.h"

namespace weedscope {

struct LogCell {
    std::size_t row = 0;
    std::string text;
};

/// One column of a log, whose cells can only be understood together.
struct LogColumn {
    std::filesystem::path file;
    std::string heading;
    std::vector<LogCell> cells = {};

    /// Worded 'row 7: "CELL" CAUSE'.
    [[nodiscard]] FileError fault(std::size_t index, std::string_view cause) const;
};

/// Seconds since 1970 for each cell, of which there is at least one. Throws FileError.
std::vector<double> readLogTimes(const LogColumn& column, const LogClock& clock, char decimalMark);

} // namespace weedscope
