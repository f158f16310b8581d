#include "engine/model/prediction.h"

#include <algorithm>
#include <cmath>

namespace weedscope {

std::vector<double> probabilities(std::span<const std::int32_t> scores, const Calibration& calibration)
{
    const double highest = std::ranges::max(scores);
    std::vector<double> shares;
    shares.reserve(scores.size());
    const auto weightOf = [&](double score) { return std::exp((score - highest) * calibration.scoreScale); };
    double total = calibration.strangerScore ? weightOf(*calibration.strangerScore) : 0;
    for (const std::int32_t score : scores)
        total += shares.emplace_back(weightOf(score));
    for (double& share : shares)
        share /= total;
    return shares;
}

Prediction predict(std::span<const std::int32_t> scores, const Calibration& calibration)
{
    const auto label = std::ranges::max_element(scores) - scores.begin();
    return {static_cast<int>(label), probabilities(scores, calibration)[label]};
}

} // namespace weedscope
