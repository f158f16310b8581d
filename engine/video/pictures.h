#pragma once

#include "engine/video/frame.h"

// The kinds of Picture. `orientation` is as in EXIF.
namespace weedscope::video {

/// Reads only its header. Throws Error.
std::shared_ptr<const Picture> jpegPicture(std::string bytes, int orientation = 1);

/// `toRgb` is given the size that is asked for, as stored, and may return that or the full size.
std::shared_ptr<const Picture> rawPicture(Size stored, std::function<Image(Size)> toRgb, int orientation = 1);

} // namespace weedscope::video
