#pragma once

#include "engine/imaging/photo.h"

// A box of a picture that shows all of a photo or frame of size `full`, stretched to a size, as RGB bytes at `to`.
namespace weedscope {

/// By averaging areas.
void cutInto(const Image& picture, Size full, Box box, Size size, std::uint8_t* to);

/// Each pixel averages at most 4 x 4 of the picture's, so that a large box takes no longer than a small one.
void cutQuicklyInto(const Image& picture, Size full, Box box, Size size, std::uint8_t* to);

/// Photos and frames are shared among the threads, so OpenCV must not start more.
void keepOpenCvOnOneThread();

} // namespace weedscope
