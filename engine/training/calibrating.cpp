#include "engine/training/calibrating.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weedscope::training {

Calibration calibrated(Calibration calibration, std::span<const std::int32_t> scores, std::span<const int> labels)
{
    const std::size_t classes = scores.size() / labels.size();
    // A few photos that are all named rightly do not prove certainty, so each label is doubted as by Laplace's rule.
    const double doubt = 1 / static_cast<double>(labels.size() + 2);
    const auto lossAt = [&](double scale) {
        double loss = 0;
        for (std::size_t photo = 0; photo < labels.size(); ++photo) {
            std::vector<double> shares =
                probabilities(scores.subspan(photo * classes, classes), {scale, calibration.strangerScore});
            const double right = std::exchange(shares[labels[photo]], 0);
            loss -= (1 - doubt) * std::log(right + 1e-300) + doubt * std::log(std::ranges::max(shares) + 1e-300);
        }
        return loss;
    };
    // The loss is convex in the scale.
    double low = calibration.scoreScale / 4;
    double high = calibration.scoreScale * 4;
    while (high > low * 1.002) {
        const double third = (high - low) / 3;
        if (lossAt(low + third) < lossAt(high - third))
            high -= third;
        else
            low += third;
    }
    calibration.scoreScale = (low + high) / 2;
    return calibration;
}

} // namespace weedscope::training
