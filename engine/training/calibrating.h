#pragma once

#include "engine/model/prediction.h"

namespace weedscope::training {

/// The calibration with the score scale that makes the labels likeliest, within a factor of four of the one given.
/// The scores are [photo, class].
Calibration calibrated(Calibration calibration, std::span<const std::int32_t> scores, std::span<const int> labels);

} // namespace weedscope::training
