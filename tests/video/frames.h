#pragma once

#include "engine/imaging/decoders.h"
#include "engine/video/frame_source.h"
#include "tests/video/support.h"

namespace weedscope::test {

using Rgb = std::array<int, 3>;

inline Image plainImage(Size size, Rgb colour)
{
    Image image = imaging::blankImage(size, 3);
    for (std::size_t index = 0; index < image.pixels.size(); ++index)
        image.pixels[index] = colour[index % 3];
    return image;
}

/// The greatest difference in any channel of any pixel.
inline int distance(const Image& image, Rgb colour)
{
    int greatest = 0;
    for (std::size_t index = 0; index < image.pixels.size(); ++index)
        greatest = std::max(greatest, std::abs(image.pixels[index] - colour[index % 3]));
    return greatest;
}

inline bool reaches(const FrameSource& source, SourceState state)
{
    return eventually([&] { return source.status().state == state; });
}

inline Frame nextFrame(FrameSource& source)
{
    std::optional<Frame> frame;
    if (!eventually([&] { return (frame = source.take()).has_value() || source.finished(); }) || !frame)
        throw Error("no frame came: " + source.status().reason);
    return *frame;
}

} // namespace weedscope::test
