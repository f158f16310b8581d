#include "engine/video/ffmpeg/ffmpeg.h"

extern "C" {
#include <libswscale/swscale.h>
}

#include <array>
#include <cstring>
#include <map>

namespace weedscope::video::ffmpeg {
namespace {

struct Layout {
    int width = 0;
    int height = 0;
    int format = AV_PIX_FMT_RGB24;
    int colourSpace = SWS_CS_DEFAULT;
    int fullRange = 1;

    auto operator<=>(const Layout&) const = default;
};

Layout layoutOf(const AVFrame& frame)
{
    return {frame.width, frame.height, frame.format, frame.colorspace, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0};
}

/// A scaler is slow to make and cannot be shared, so each thread keeps those it has used.
SwsContext* scalerFor(const Layout& from, const Layout& to)
{
    constexpr std::size_t mostKept = 16;
    thread_local std::map<std::pair<Layout, Layout>, std::shared_ptr<SwsContext>> scalers;
    if (const auto kept = scalers.find({from, to}); kept != scalers.end())
        return kept->second.get();
    if (scalers.size() == mostKept)
        scalers.clear();
    SwsContext* scaler = sws_getContext(from.width, from.height, AVPixelFormat(from.format), to.width, to.height,
                                        AVPixelFormat(to.format), SWS_AREA, nullptr, nullptr, nullptr);
    if (scaler == nullptr)
        throw Error("the frame's kind of pixels cannot be converted");
    constexpr int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler, sws_getCoefficients(from.colourSpace), from.fullRange,
                             sws_getCoefficients(to.colourSpace), to.fullRange, 0, unchanged, unchanged);
    scalers[{from, to}].reset(scaler, sws_freeContext);
    return scaler;
}

} // namespace

Image toRgb(const AVFrame& frame, Size size)
{
    // swscale writes whole vectors, and leaves out the end of a row that has no room for one.
    const std::size_t rowBytes = 3UL * size.width;
    const std::array<int, 4> strides{3 * FFALIGN(size.width, 16)};
    Image image{size, std::vector<std::uint8_t>(1UL * strides[0] * size.height + AV_INPUT_BUFFER_PADDING_SIZE)};
    const std::array<std::uint8_t*, 4> planes{image.pixels.data()};
    check(sws_scale(scalerFor(layoutOf(frame), {size.width, size.height}), frame.data, frame.linesize, 0, frame.height,
                    planes.data(), strides.data()));
    if (size.width % 16 != 0)
        for (std::size_t y = 1; y < static_cast<std::size_t>(size.height); ++y)
            std::memmove(planes[0] + y * rowBytes, planes[0] + y * strides[0], rowBytes);
    image.pixels.resize(rowBytes * size.height);
    return image;
}

void fromRgb(const Image& image, AVFrame& frame)
{
    // swscale also reads whole vectors, so it is given a copy with room after it.
    std::vector<std::uint8_t> pixels;
    pixels.reserve(image.pixels.size() + AV_INPUT_BUFFER_PADDING_SIZE);
    pixels.assign(image.pixels.begin(), image.pixels.end());
    const std::array<const std::uint8_t*, 4> planes{pixels.data()};
    const std::array<int, 4> strides{3 * image.size.width};
    check(sws_scale(scalerFor({image.size.width, image.size.height}, layoutOf(frame)), planes.data(), strides.data(), 0,
                    image.size.height, frame.data, frame.linesize));
}

} // namespace weedscope::video::ffmpeg
