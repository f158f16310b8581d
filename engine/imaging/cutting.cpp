#include "engine/imaging/cutting.h"

#include "engine/imaging/decoders.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace weedscope {
namespace {

cv::Mat partOf(const Image& picture, Size full, Box box)
{
    keepOpenCvOnOneThread();
    box = box.within(full);
    // The length is scaled by itself, so that tiles of one size stay of one size.
    const auto scaled = [](int start, int length, int fullLength, int decoded) {
        const int span = std::clamp(cvRound(1.0 * length * decoded / fullLength), 1, decoded);
        const int first = std::clamp(cvRound(1.0 * start * decoded / fullLength), 0, decoded - span);
        return cv::Range(first, first + span);
    };
    const cv::Mat whole = cv::Mat(picture.pixels).reshape(3, picture.size.height);
    return whole(scaled(box.y, box.height, full.height, whole.rows), scaled(box.x, box.width, full.width, whole.cols));
}

void resizeInto(const cv::Mat& part, Size size, std::uint8_t* to, cv::InterpolationFlags way)
{
    cv::Mat result(size.height, size.width, CV_8UC3, to);
    cv::resize(part, result, result.size(), 0, 0, way);
}

} // namespace

void cutInto(const Image& picture, Size full, Box box, Size size, std::uint8_t* to)
{
    resizeInto(partOf(picture, full, box), size, to, cv::INTER_AREA);
}

void cutQuicklyInto(const Image& picture, Size full, Box box, Size size, std::uint8_t* to)
{
    const cv::Mat part = partOf(picture, full, box);
    cv::Mat doubled;
    if (part.cols > 2 * size.width || part.rows > 2 * size.height)
        cv::resize(part, doubled, {2 * size.width, 2 * size.height}, 0, 0, cv::INTER_LINEAR);
    resizeInto(doubled.empty() ? part : doubled, size, to, cv::INTER_LINEAR);
}

Image cutOut(const Photo& photo, Box box, Size size)
{
    Image part = imaging::blankImage(size, 3);
    cutInto(photo.image, photo.facts.size, box, size, part.pixels.data());
    return part;
}

void keepOpenCvOnOneThread()
{
    [[maybe_unused]] static const bool done = (cv::setNumThreads(0), true);
}

} // namespace weedscope
