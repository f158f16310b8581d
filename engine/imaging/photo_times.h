#pragma once

#include "engine/imaging/photo.h"

namespace weedscope {

/// Where the time of loadPhoto went, on one thread.
struct PhotoTimes {
    /// Reading the file, and hashing it.
    double loadMs = 0;
    double decodeMs = 0;
    double resizeMs = 0;
};

Photo loadPhoto(const std::filesystem::path& file, Size size, PhotoTimes& times);

} // namespace weedscope
