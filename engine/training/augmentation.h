#pragma once

#include "engine/training/architecture.h"
#include "engine/training/chance.h"
#include "engine/training/photo_set.h"

#include <opencv2/core.hpp>

namespace weedscope::training {

/// A view of the set's own pixels, only to be read.
cv::Mat3b pictureOf(const PhotoSet& photos, std::size_t index);

/// Fills `varied`, which has its size already, with a random variation of a square photo, by the recipe's
/// preprocessing.
void augment(const cv::Mat3b& photo, const Recipe& recipe, Chance& chance, cv::Mat3b& varied);

} // namespace weedscope::training
