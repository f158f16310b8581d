#include "engine/metrics/time_histogram.h"

#include <algorithm>
#include <cmath>

namespace weedscope {
namespace {

constexpr double shortestMs = 0.001;
constexpr double growth = 1.01;

} // namespace

void TimeHistogram::add(double ms)
{
    const double bin = std::ceil(std::log(std::max(ms, shortestMs) / shortestMs) / std::log(growth));
    ++m_bins[std::min(static_cast<std::size_t>(bin), m_bins.size() - 1)];
    ++m_count;
    m_longestMs = std::max(m_longestMs, ms);
}

std::optional<double> TimeHistogram::quantileMs(double share) const
{
    if (m_count == 0)
        return std::nullopt;
    auto rank = std::max<std::int64_t>(1, std::ceil(share * static_cast<double>(m_count)));
    for (std::size_t bin = 0; bin + 1 < m_bins.size(); ++bin) {
        rank -= m_bins[bin];
        if (rank <= 0)
            return std::min(m_longestMs, shortestMs * std::pow(growth, bin));
    }
    return m_longestMs;
}

} // namespace weedscope
