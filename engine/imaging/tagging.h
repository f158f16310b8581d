#pragma once

#include "engine/imaging/photo.h"

namespace weedscope {

/// A JPEG file with the time, the position and the camera in its EXIF tags, each unless it has its own. The pixels stay
/// as they are. Throws Error.
std::string withCapture(std::string_view jpeg, const Capture& capture);

} // namespace weedscope
