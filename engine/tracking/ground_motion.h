#pragma once

#include "engine/imaging/photo.h"

#include <opencv2/core.hpp>

namespace weedscope {

/// Measures how far the ground moves between frames, by correlating small copies of them.
class GroundMotion {
public:
    struct Step {
        /// In pixels at full scale.
        cv::Point2d shift;
        /// Otherwise the frames had too little in common, and the ground is taken to have kept its speed.
        bool measured = false;
    };

    /// Since the frame before, which was `elapsed` seconds ago and of the same size.
    Step advance(const Image& picture, Size full, double elapsed);

private:
    cv::Mat m_spectrum;
    /// In pixels of the small copy each second.
    std::optional<cv::Point2d> m_velocity;
};

} // namespace weedscope
