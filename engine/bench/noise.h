#pragma once

#include "engine/model/graph.h"

namespace weedscope {

/// The same pictures of noise on every call.
std::vector<std::uint8_t> noisePictures(Shape shape, int count);

} // namespace weedscope
