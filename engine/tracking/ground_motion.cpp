#include "engine/tracking/ground_motion.h"

#include "engine/imaging/cutting.h"

#include <opencv2/imgproc.hpp>

namespace weedscope {
namespace {

constexpr int width = 96;
constexpr int height = 64;
// Shifts are tried until the frames share only this much of a side.
constexpr double leastCommon = 0.125;

// Fine detail alone, so that shading fixed to the camera has no say, and limited, so that one bright stone has little.
cv::Mat spectrumOf(const Image& picture)
{
    cv::Mat small(height, width, CV_8UC3);
    cutQuicklyInto(picture, picture.size, {}, {width, height}, small.data);
    cv::Mat grey;
    small.convertTo(grey, CV_32F);
    // Green against red sets a leaf off from soil that is just as bright.
    cv::transform(grey.clone(), grey, cv::Matx13f(-0.5F, 1.5F, 0));
    cv::Mat shading;
    cv::blur(grey, shading, {7, 7});
    // Padded, so that a shift past the middle is not taken for one the other way.
    cv::Mat detail = cv::Mat::zeros(2 * height, 2 * width, CV_32F);
    grey -= shading;
    cv::divide(grey, cv::abs(grey) + 4, detail({0, 0, width, height}));
    cv::dft(detail, detail, 0, height);
    return detail;
}

// Each sum is divided by the root of its number of terms, which gives chance the same spread at every shift.
std::optional<cv::Point2d> clearPeakOf(const cv::Mat_<float>& sums, cv::Point2d expected, double doubt)
{
    constexpr int reachX = static_cast<int>(width * (1 - leastCommon));
    constexpr int reachY = static_cast<int>(height * (1 - leastCommon));
    constexpr double clearSpreads = 6;
    cv::Point2d peak;
    double best = 0;
    double peakScore = 0;
    double squares = 0;
    for (int y = -reachY; y <= reachY; ++y) {
        const float* row = sums[y < 0 ? y + sums.rows : y];
        for (int x = -reachX; x <= reachX; ++x) {
            const float score = row[x < 0 ? x + sums.cols : x] /
                                std::sqrt(static_cast<float>((width - std::abs(x)) * (height - std::abs(y))));
            squares += score * score;
            if (score <= best)
                continue;
            // Between the like peaks of evenly spaced plants, the speed so far decides.
            const double surprise = cv::norm(cv::Point2d(x, y) - expected) / doubt;
            if (const double weighed = score * (0.4 + 0.6 / (1 + surprise * surprise)); weighed > best) {
                best = weighed;
                peakScore = score;
                peak = cv::Point2d(x, y);
            }
        }
    }
    const double spread = std::sqrt(squares / (2 * reachX + 1) / (2 * reachY + 1));
    return peakScore > clearSpreads * spread ? std::optional(peak) : std::nullopt;
}

} // namespace

GroundMotion::Step GroundMotion::advance(const Image& picture, Size full, double elapsed)
{
    const cv::Mat before = std::exchange(m_spectrum, spectrumOf(picture));
    const cv::Point2d expected = m_velocity.value_or(cv::Point2d()) * elapsed;
    std::optional<cv::Point2d> shift;
    if (!before.empty()) {
        cv::Mat sums;
        cv::mulSpectrums(m_spectrum, before, sums, 0, true);
        cv::idft(sums, sums, cv::DFT_REAL_OUTPUT);
        shift = clearPeakOf(sums, expected, m_velocity ? 4 + 0.25 * cv::norm(expected) : width);
    }
    if (shift && elapsed > 0)
        m_velocity = (*shift / elapsed + m_velocity.value_or(*shift / elapsed)) / 2;
    const cv::Point2d moved = shift.value_or(expected);
    return {{moved.x * full.width / width, moved.y * full.height / height}, shift.has_value()};
}

} // namespace weedscope
