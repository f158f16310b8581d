#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace weedscope {

/// Quantiles of any number of times, in fixed memory.
class TimeHistogram {
public:
    void add(double ms);
    /// Never below the true one, and at most 1% above it. None without times.
    [[nodiscard]] std::optional<double> quantileMs(double share) const;

private:
    /// Each is 1% wider than the last, from a microsecond to over an hour.
    std::array<std::int64_t, 2240> m_bins = {};
    std::int64_t m_count = 0;
    double m_longestMs = 0;
};

} // namespace weedscope
