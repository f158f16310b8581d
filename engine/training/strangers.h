#pragma once

#include "engine/training/augmentation.h"

namespace weedscope::training {

/// A picture that is of no class: a blank, shapes, one of the photos blurred past naming, or a mosaic of `others`,
/// which may be empty.
cv::Mat3b makeStranger(const cv::Mat3b& photo, const PhotoSet& others, Chance& chance);

} // namespace weedscope::training
