#include "engine/metrics/reliability.h"

#include <algorithm>
#include <cmath>

namespace weedscope {

std::optional<double> Reliability::Bin::confidence() const
{
    if (right.whole == 0)
        return std::nullopt;
    return confidenceSum / static_cast<double>(right.whole);
}

void Reliability::add(double confidence, bool correct)
{
    // Written so that a NaN counts as 0.
    confidence = confidence > 0 ? std::min(confidence, 1.0) : 0;
    Bin& bin = m_bins[std::min(static_cast<std::size_t>(confidence * binCount), binCount - 1)];
    bin.right.part += correct ? 1 : 0;
    ++bin.right.whole;
    // On this grid, millions of them add up exactly, so the order of the photos changes no figure.
    constexpr double grid = 1 << 30;
    bin.confidenceSum += std::round(confidence * grid) / grid;
    ++m_answers;
}

double Reliability::calibrationError() const
{
    double gaps = 0;
    for (const Bin& bin : m_bins)
        gaps += std::abs(bin.confidenceSum - static_cast<double>(bin.right.part));
    return m_answers > 0 ? gaps / static_cast<double>(m_answers) : 0;
}

} // namespace weedscope
