#include "engine/metrics/estimate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace weedscope {
namespace {

// The 97.5th percentile of Student's t. Past the table, the first terms of its expansion are within 0.1%.
double studentT(std::size_t freedom)
{
    constexpr std::array table = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
    const auto n = static_cast<double>(freedom);
    return freedom <= table.size() ? table[freedom - 1] : 1.95996 + (2.37227 + (2.8225 + 2.556 / n) / n) / n;
}

double mean(std::span<const double> values)
{
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

} // namespace

Estimate estimateOf(double value, std::span<const double> repeats)
{
    if (repeats.size() < 2)
        return {value};
    const double centre = mean(repeats);
    double squares = 0;
    for (const double each : repeats)
        squares += (each - centre) * (each - centre);
    const auto count = static_cast<double>(repeats.size());
    return {value, studentT(repeats.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

Estimate meanOf(std::span<const double> repeats)
{
    return estimateOf(mean(repeats), repeats);
}

double quantileOf(std::span<const double> sorted, double share)
{
    const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()) - 1e-9));
    return sorted[std::clamp<std::size_t>(rank, 1, sorted.size()) - 1];
}

} // namespace weedscope
