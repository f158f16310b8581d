#pragma once

#include "engine/imaging/photo.h"

#include <opencv2/imgproc.hpp>

namespace weedscope::test {

inline const cv::Scalar leafColour(60, 140, 50);

/// RGB: brown, with lighter and darker clods of about this many pixels.
inline cv::Mat madeSoil(Size size, int clod = 8)
{
    cv::Mat shade(size.height / clod + 2, size.width / clod + 2, CV_8U);
    cv::RNG(1).fill(shade, cv::RNG::UNIFORM, 0, 50);
    cv::resize(shade, shade, {size.width, size.height});
    cv::Mat soil;
    cv::cvtColor(shade, soil, cv::COLOR_GRAY2RGB);
    return soil + cv::Scalar(110, 80, 60);
}

inline void paint(cv::Mat& ground, Box box, const cv::Scalar& colour = leafColour)
{
    ground({box.x, box.y, box.width, box.height}) = colour;
}

inline Image imageOf(const cv::Mat& rgb)
{
    const cv::Mat packed = rgb.clone();
    return {{rgb.cols, rgb.rows}, {packed.datastart, packed.dataend}};
}

inline Image soilWith(Size size, const std::vector<Box>& plants)
{
    cv::Mat ground = madeSoil(size);
    for (const Box box : plants)
        paint(ground, box);
    return imageOf(ground);
}

} // namespace weedscope::test
