#pragma once

#include "engine/imaging/photo.h"

#include <QImage>

namespace weedscope::ui {

/// Parts of one photo, each within a square of `side`; from one decoding at no more than the scale
/// that they need. Throws FileError, also if the file no longer has this hash.
std::vector<QImage> cutPictures(const std::string& file, const std::string& hash, const std::vector<Box>& boxes,
                                int side);

} // namespace weedscope::ui
