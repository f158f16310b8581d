#include "engine/core/error.h"
#include "engine/imaging/decoders.h"
#include "engine/video/pictures.h"
#include "engine/video/v4l2.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>

namespace weedscope::video {
namespace {

constexpr int alreadyRgb = -1;

struct RawFormat {
    std::uint32_t code;
    int channels;
    int conversion;
    /// Its colour follows in half as many rows again.
    bool planar = false;
};

constexpr std::array rawFormats = {
    RawFormat{V4L2_PIX_FMT_YUYV, 2, cv::COLOR_YUV2RGB_YUYV},
    RawFormat{V4L2_PIX_FMT_UYVY, 2, cv::COLOR_YUV2RGB_UYVY},
    RawFormat{V4L2_PIX_FMT_NV12, 1, cv::COLOR_YUV2RGB_NV12, true},
    RawFormat{V4L2_PIX_FMT_RGB24, 3, alreadyRgb},
    RawFormat{V4L2_PIX_FMT_BGR24, 3, cv::COLOR_BGR2RGB},
    RawFormat{V4L2_PIX_FMT_GREY, 1, cv::COLOR_GRAY2RGB},
};

const RawFormat* rawFormatOf(std::uint32_t code)
{
    const auto* found = std::ranges::find(rawFormats, code, &RawFormat::code);
    return found != rawFormats.end() ? found : nullptr;
}

bool isJpeg(std::uint32_t code)
{
    return code == V4L2_PIX_FMT_MJPEG || code == V4L2_PIX_FMT_JPEG;
}

/// Calls `use` with each answer to one of V4L2's numbered questions.
template <class Question> void enumerate(V4l2Node& node, unsigned long request, Question question, const auto& use)
{
    constexpr std::uint32_t mostAnswers = 256;
    for (; question.index < mostAnswers && node.control(request, &question) == 0; ++question.index)
        use(question);
}

std::vector<Size> sizesOf(V4l2Node& node, std::uint32_t format, Size wanted)
{
    std::vector<Size> sizes;
    v4l2_frmsizeenum question{};
    question.pixel_format = format;
    enumerate(node, VIDIOC_ENUM_FRAMESIZES, question, [&](const v4l2_frmsizeenum& answer) {
        if (answer.type == V4L2_FRMSIZE_TYPE_DISCRETE)
            sizes.push_back({static_cast<int>(answer.discrete.width), static_cast<int>(answer.discrete.height)});
    });
    // A driver that takes any size, or lists none, moves what it is asked for to the nearest it can do.
    if (sizes.empty())
        sizes.push_back(wanted.width > 0 ? wanted : Size{1920, 1080});
    return sizes;
}

std::vector<v4l2_fract> intervalsOf(V4l2Node& node, std::uint32_t format, Size size, double wantedRate)
{
    std::vector<v4l2_fract> intervals;
    v4l2_frmivalenum question{};
    question.pixel_format = format;
    question.width = size.width;
    question.height = size.height;
    enumerate(node, VIDIOC_ENUM_FRAMEINTERVALS, question, [&](const v4l2_frmivalenum& answer) {
        if (answer.type == V4L2_FRMIVAL_TYPE_DISCRETE)
            intervals.push_back(answer.discrete);
        else if (wantedRate > 0 && wantedRate < framesPerSecondOf(answer.stepwise.min))
            intervals.push_back({1000, static_cast<std::uint32_t>(std::lround(1000 * wantedRate))});
        else
            intervals.push_back(answer.stepwise.min);
    });
    if (intervals.empty())
        intervals.push_back({});
    return intervals;
}

/// Less is better.
auto rankOf(const CameraMode& mode, const SourceOptions& options)
{
    constexpr double usableRate = 15;
    const double rate = framesPerSecondOf(mode.interval);
    const double wantedRate = options.cameraFramesPerSecond;
    const Size wanted = options.cameraSize;
    const int sizeMiss =
        wanted.width > 0 ? std::abs(mode.size.width - wanted.width) + std::abs(mode.size.height - wanted.height) : 0;
    // Rounded, so that 29.97 is 30.
    const double rateMiss = std::round(wantedRate > 0 ? std::abs(rate - wantedRate) : std::max(0.0, usableRate - rate));
    // At the same rate JPEG wins: several raw cameras do not fit on one USB bus, and it decodes small cheaply.
    return std::tuple(mode.format == V4L2_PIX_FMT_GREY, sizeMiss, rateMiss, -1L * mode.size.width * mode.size.height,
                      -rate, !isJpeg(mode.format));
}

} // namespace

double framesPerSecondOf(v4l2_fract interval)
{
    return interval.numerator > 0 ? 1.0 * interval.denominator / interval.numerator : 0;
}

CameraMode bestMode(V4l2Node& node, const SourceOptions& options)
{
    std::vector<CameraMode> modes;
    v4l2_fmtdesc question{};
    question.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    enumerate(node, VIDIOC_ENUM_FMT, question, [&](const v4l2_fmtdesc& answer) {
        if (const std::uint32_t format = answer.pixelformat; isJpeg(format) || rawFormatOf(format) != nullptr)
            for (const Size size : sizesOf(node, format, options.cameraSize))
                for (const v4l2_fract interval : intervalsOf(node, format, size, options.cameraFramesPerSecond))
                    modes.push_back({format, size, interval});
    });
    if (modes.empty())
        throw Error("the camera gives none of MJPEG, YUYV, UYVY, NV12, RGB, BGR and grey");
    return std::ranges::min(modes, {}, [&options](const CameraMode& mode) { return rankOf(mode, options); });
}

std::shared_ptr<const Picture> cameraPicture(const v4l2_pix_format& format, std::string_view bytes)
{
    if (isJpeg(format.pixelformat))
        return jpegPicture(std::string(bytes));
    const RawFormat* raw = rawFormatOf(format.pixelformat);
    const Size size = imaging::checkedSize(format.width, format.height);
    if (raw == nullptr ||
        ((raw->planar || raw->channels == 2) && size.width % 2 + (raw->planar ? size.height % 2 : 0) > 0))
        throw Error("the camera chose a format that cannot be read");
    const int rows = raw->planar ? size.height * 3 / 2 : size.height;
    const std::size_t stride = std::max<std::size_t>(format.bytesperline, 1UL * size.width * raw->channels);
    if (bytes.size() < stride * rows)
        throw Error("a frame is cut short");
    const cv::Mat pixels =
        cv::Mat(rows, size.width, CV_8UC(raw->channels), const_cast<char*>(bytes.data()), stride).clone();
    return rawPicture(size, [pixels, raw, size](Size /*wanted*/) {
        Image image = imaging::blankImage(size, 3);
        cv::Mat rgb(size.height, size.width, CV_8UC3, image.pixels.data());
        if (raw->conversion == alreadyRgb)
            pixels.copyTo(rgb);
        else
            cv::cvtColor(pixels, rgb, raw->conversion);
        return image;
    });
}

} // namespace weedscope::video
